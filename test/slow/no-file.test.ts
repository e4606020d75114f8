// Starting in a folder that has no instruction file.
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli } from "../support/cli";
import { answerPrompt } from "../support/conversation-model";
import { completion, endpoint } from "../support/endpoint";
import { folder } from "../support/folder";
import { ruleFor, scriptedModel, tasksOn } from "../support/scripted-model";
import { codexTurn, corrected, CORRECTION, RULE, writeConversation, writeRollout } from "../support/transcripts";

const promptOf = ({ body }) => body.messages.map(({ content }) => content).join("\n");

describe("with no instruction file", () => {
  async function empty(duringCall = () => undefined) {
    const [space, home] = [folder(), folder().root];
    const server = await endpoint(async (request) => (await duringCall(), completion(answerPrompt(promptOf(request)))));
    const run = (...args) => cli(space.root, [...args, "--json"], { HOME: home });
    const evolve = (...flags) => run("evolve", "--base-url", server.baseUrl, "--model", "m", "--yes", ...flags);
    const files = () => readdirSync(space.root).filter((name) => name.endsWith(".md"));
    return { ...space, home, run, evolve, files };
  }

  test.each([
    ["CLAUDE.md", "transcripts", ({ home, root }) => writeConversation(home, root, "a", corrected(CORRECTION))],
    [
      "AGENTS.md",
      "transcripts",
      ({ home, root }) =>
        writeRollout(join(home, ".codex/sessions/a.jsonl"), { id: "a", cwd: root }, codexTurn(CORRECTION)),
    ],
    [
      "system.md",
      "log.jsonl",
      ({ write }) =>
        write("log.jsonl", JSON.stringify({ messages: [{ role: "user", content: "Hi" }], feedback: CORRECTION })),
    ],
  ])("proposals come first, and accepting one creates %s", async (name, from, prepare) => {
    const space = await empty();
    const { run, evolve, files, read } = space;
    prepare(space);
    expect((await evolve("--from", from, "--preview")).json.preview).toContain(CORRECTION);
    expect((await run("list")).code).toBe(1);
    await evolve("--from", from);
    expect([files(), (await run("list")).json]).toMatchObject([[], { file: name, proposals: [{ content: RULE }] }]);
    await run("accept", "--all");
    expect([files(), read(name)]).toEqual([[name], expect.stringContaining(RULE)]);
    expect((await evolve("--from", from)).json).toMatchObject({ proposals: [], usage: { calls: 0 } });
  });

  test("proposals go to the file that the user makes meanwhile", async () => {
    const { home, root, path, run, evolve, read } = await empty();
    writeConversation(home, root, "a", corrected(CORRECTION));
    await evolve("--from", "transcripts");
    writeFileSync(path("AGENTS.md"), "# Mine\n");
    await run("accept", "--all");
    expect([read("AGENTS.md"), existsSync(path("CLAUDE.md"))]).toEqual([
      expect.stringMatching(/^# Mine[^]*Never edit/),
      false,
    ]);
    expect((await evolve("--from", "transcripts")).json.usage.calls).toBe(0);
  });

  test("and to one that is made in the middle of the run", async () => {
    const space = await empty(() => (space.write("AGENTS.md", "# Mine\n"), space.run("list")));
    writeConversation(space.home, space.root, "a", corrected(CORRECTION));
    expect((await space.evolve("--from", "transcripts")).json.outcome).toBe("completed");
    expect((await space.run("list")).json).toMatchObject({
      file: "AGENTS.md",
      proposals: [{ content: RULE, asked: 1 }],
    });
  });

  test("and to one that another branch has, with state of its own", async () => {
    const { home, root, path, write, run, evolve } = await empty();
    write("AGENTS.md", "");
    write("rules.txt", "[str-00001] helpful=0 harmful=0 :: Be brief.");
    await run("import", "rules.txt");
    rmSync(path("AGENTS.md"));
    writeConversation(home, root, "a", corrected(CORRECTION));
    await evolve("--from", "transcripts");
    write("AGENTS.md", "");
    for (let times = 0; times < 2; times++)
      expect((await run("list")).json.proposals.map(({ content }) => content)).toEqual([RULE, "Be brief."]);
  });

  test("deleting the file that an acceptance made brings the proposals back", async () => {
    const { home, root, path, run, evolve } = await empty();
    writeConversation(home, root, "a", corrected(CORRECTION));
    await evolve("--from", "transcripts", "--accept");
    rmSync(path("CLAUDE.md"));
    expect((await run("list")).json).toMatchObject({ isPlanned: true, proposals: [{ content: RULE }] });
    expect((await run("accept", "--all", "--into", "CLAUDE.md")).json.accepted).toHaveLength(1);
  });

  test("a run on a chat log does not decide where the agents' rules go", async () => {
    const { home, root, write, evolve, files } = await empty();
    write("log.jsonl", JSON.stringify({ role: "user", content: "Hi" }));
    await evolve("--from", "log.jsonl");
    writeConversation(home, root, "a", corrected(CORRECTION));
    await evolve("--from", "transcripts", "--accept");
    expect(files()).toEqual(["CLAUDE.md"]);
  });

  test("a run on tasks plans system.md", async () => {
    const { root, write, files } = await empty();
    const model = scriptedModel();
    const server = await endpoint(async ({ body }) => {
      const [system, user] = body.messages.map(({ content }) => content);
      return completion((await model.complete({ role: body.response_format.json_schema.name, system, user })).text);
    });
    write("train.jsonl", tasksOn("t", ["ant"]));
    const { json } = await cli(root, [
      "evolve",
      "--train",
      "train.jsonl",
      "--base-url",
      server.baseUrl,
      "--model",
      "m",
      "--json",
    ]);
    expect([json.proposals, files()]).toMatchObject([[{ content: ruleFor("ant") }], []]);
    await cli(root, ["accept", "--all"]);
    expect(files()).toEqual(["system.md"]);
  });

  test("a personal file does not hide the AGENTS.md that is to come", async () => {
    const { home, root, run, evolve, read } = await empty();
    writeRollout(join(home, ".codex/sessions/a.jsonl"), { id: "a", cwd: root }, codexTurn(CORRECTION));
    await evolve("--from", "transcripts");
    await run("accept", "--all", "--into", "CLAUDE.local.md");
    expect(read("CLAUDE.local.md")).toContain("@AGENTS.md");
  });
});
