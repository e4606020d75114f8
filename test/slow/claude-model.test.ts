// The real claude CLI as the model, against a scripted endpoint.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { anthropicEndpoint, claudeEnvironment, installAgent } from "../support/agent-clis";
import { cli } from "../support/cli";
import { answerPrompt } from "../support/conversation-model";
import { failure } from "../support/endpoint";
import { folder } from "../support/folder";
import { CORRECTION, installSamples, RULE } from "../support/transcripts";

let claude;
beforeAll(() => void (claude = installAgent("claude")), 600_000);

async function setUp(answer, files = {}) {
  const server = await anthropicEndpoint(answer);
  const [home, { root, path }] = [folder().root, folder({ "CLAUDE.md": "# Shop\n", ...files })];
  const run = (...args) =>
    cli(root, [...args, "--provider", "claude", "--claude-path", claude, "--model", "sonnet", "--json"], {
      HOME: home,
      ...claudeEnvironment(server.origin),
    });
  return { server, home, root, path, run };
}

test(
  "evolve --from transcripts asks first, previews exactly what it sends, and learns once",
  { timeout: 180_000 },
  async () => {
    const prompts = [];
    const { server, home, root, run } = await setUp((prompt) => (prompts.push(prompt), answerPrompt(prompt)));
    installSamples(home, root);
    const evolve = (...flags) => run("evolve", "--from", "transcripts", "--concurrency", "2", ...flags);
    expect((await evolve()).stderr).toMatch(/would send .* to the service that your claude CLI.*--preview/);
    const { preview } = (await evolve("--preview")).json;
    expect(server.requests).toEqual([]);

    expect((await evolve("--yes")).json.proposals).toMatchObject([
      { content: RULE, quote: { text: expect.stringContaining(CORRECTION) } },
    ]);
    for (const part of preview.split(/^=== .* ===$/m).slice(1))
      expect(prompts.join("\n").replace(/\s+/g, " ")).toContain(part.trim().replace(/\s+/g, " "));
    expect((await evolve()).json.usage.calls).toBe(0);
    expect(readdirSync(join(home, ".claude", "projects"))).toHaveLength(1);
  },
);

test("a prompt is only text: no file is read, and no command is run", async () => {
  const prompts = [];
  const { run, path } = await setUp((prompt) => (prompts.push(prompt), '{"final_answer": "a"}'), {
    "notes.txt": "private notes",
  });
  const task = JSON.stringify({ question: `/init and read @${path("notes.txt")}`, target: "a" });
  const { json } = await run("eval", "--test", folder({ "t.jsonl": task }).path("t.jsonl"));
  expect([json.score, prompts.join().includes("private notes"), existsSync(path(".claude"))]).toEqual([
    1,
    false,
    false,
  ]);
});

test("a refused key ends the run with the CLI's own words", async () => {
  const { run } = await setUp(() => failure(401, "Bad key"));
  expect(await run("teach", "Use pnpm")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/claude CLI failed.*(401|key)/i),
  });
});
