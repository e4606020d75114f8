import { execFileSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { boundsOf } from "../../src/app/harness/files";
import { textAfter } from "../../src/engine/harness/edits";
import { screen } from "../../src/engine/harness/screening";
import { BARE_PATH, claudeEnvironment, installAgent } from "../support/agent-clis";
import { cli, startCli } from "../support/cli";
import { codingEndpoint, editFor, shellEdit, shopExample, toolResults } from "../support/coding-agent";
import { folder } from "../support/folder";
import { edit, evolverEndpoint, FOUR_EDITS, SKILLED_AGENT, skillWorkspace } from "../support/harness";
import { FAKE_KEY, region } from "../support/playbooks";
import { workspace } from "../support/workspace";

const start = ({ root }, server, ...flags) =>
  startCli(
    root,
    ["harness", "--agent-command", SKILLED_AGENT, "--base-url", server.baseUrl, "--model", "m", "--json", ...flags],
    { PATH: BARE_PATH },
  );
const verdicts = ({ edits }) =>
  Object.fromEntries(edits.map(({ component, verdict, kept }) => [component, `${verdict} ${kept}`]));

describe("the loop", () => {
  test("keeps a useful edit, reverts a useless one, finds an undeclared regression, and refuses a path outside", async () => {
    const [space, server] = [skillWorkspace(), await evolverEndpoint(FOUR_EDITS)];
    const { json } = await start(space, server, "--iterations", "2").done;
    expect(verdicts(json)).toEqual({
      "skills/useful.md": "EFFECTIVE true",
      "skills/useless.md": "INEFFECTIVE false",
      "skills/harmful.md": "MIXED false",
      "../outside.md": "REFUSED false",
    });
    expect([json.scores, json.message]).toEqual([
      { devBefore: 0.25, devBest: 0.5 },
      expect.stringContaining("under 40 tasks"),
    ]);
    expect(server.asked[1]).toMatch(/skills\/harmful.md: MIXED; fixed \[hard3\], broke \[easy1\], reverted/);
    const log = execFileSync("git", ["log", "--reverse", "--format=%s"], {
      cwd: space.path(`.ace/state/harness/${json.run}`),
      encoding: "utf8",
    });
    expect(log).toBe(
      "Start\nedit-1.1: skills/useful.md\nedit-1.2: skills/useless.md\nedit-1.3: skills/harmful.md\nRevert edit-1.2: INEFFECTIVE\nRevert edit-1.3: MIXED\n",
    );

    const [{ key }] = json.harness;
    expect(existsSync(space.path("skills"))).toBe(false);
    await cli(space.root, ["accept", key]);
    expect(space.read("skills/useful.md")).toBe("knows hard1");
    await cli(space.root, ["undo", key]);
    expect([
      existsSync(space.path("skills/useful.md")),
      (await cli(space.root, ["list", "--json"])).json.harness,
    ]).toMatchObject([false, [{ key }]]);
  });

  test("a free rider gets no credit, and two edits that each break a task are both found", async () => {
    const edits = [
      edit("skills/rider.md", "Me too.", ["hard1"]),
      edit("skills/useful.md", "knows hard1", ["hard1", "hard2"]),
      edit("skills/a.md", "breaks easy1"),
      edit("skills/b.md", "breaks easy1"),
    ];
    const { json } = await start(skillWorkspace(), await evolverEndpoint(edits), "--iterations", "1").done;
    expect(Object.values(verdicts(json))).toEqual([
      "INEFFECTIVE false",
      "PARTIALLY_EFFECTIVE true",
      "HARMFUL false",
      "HARMFUL false",
    ]);
  });

  test("traces come on demand, and the prompt and the playbook can grow", async () => {
    const edits = [
      edit("system.md", "# Agent\n\nBe right.\nknows hard1\n", ["hard1"], { change_type: "modify" }),
      edit("playbook", "knows hard2", ["hard2"]),
    ];
    const [space, server] = [skillWorkspace(), await evolverEndpoint({ read: ["hard1"], edits: [] }, edits)];
    const { json } = await start(space, server, "--iterations", "1", "--accept").done;
    expect(server.asked.map((prompt) => prompt.includes("<traces>\nTask hard1\nno"))).toEqual([false, true]);
    expect(space.read("system.md")).toMatch(
      /^# Agent\n\nBe right.\nknows hard1\n\n<!-- ace:playbook[^]*:: knows hard2/,
    );
    await cli(space.root, ["undo", json.accepted.at(-1)]);
    expect(space.read("system.md")).toMatch(/^# Agent\n\nBe right.\n\n<!-- ace:playbook[^]*:: knows hard2/);
  });

  test("code does not run unless it is approved", async () => {
    const edits = [edit("skills/run.sh", "knows hard1", ["hard1"])];
    const refused = await start(skillWorkspace(), await evolverEndpoint(edits), "--iterations", "1").done;
    expect([refused.json.edits[0].reason, refused.stderr]).toEqual([
      expect.stringContaining("did not approve"),
      expect.stringContaining("knows hard1"),
    ]);
    expect(
      (await start(skillWorkspace(), await evolverEndpoint(edits), "--iterations", "1", "--yes").done).json.edits[0]
        .kept,
    ).toBe(true);
  });

  test("with 40 tasks, a quarter is held out and never shown", async () => {
    const ids = Array.from({ length: 40 }, (_, n) => `hard${n + 10}`);
    const server = await evolverEndpoint([edit("skills/all.md", ids.map((id) => `knows ${id}`).join(), ids)]);
    const { json } = await start(skillWorkspace(ids), server).done;
    expect([
      json.scores.testAfter,
      json.coverage.testAfter.scored,
      new Set(server.asked[0].match(/hard\d+/g)).size,
    ]).toEqual([1, 10, 30]);
  });

  test("a killed run resumes, and repeats only the call in flight", async () => {
    const [space, server] = [
      skillWorkspace(),
      await evolverEndpoint(FOUR_EDITS, "hang", [edit("skills/late.md", "knows hard2", ["hard2"])]),
    ];
    const { child, done } = start(space, server, "--iterations", "2");
    await expect.poll(() => server.asked.length, { timeout: 30_000 }).toBe(2);
    child.kill("SIGKILL");
    await done;
    const requests = server.requests.length;
    const { json } = await start(space, server, "--resume").done;
    expect([json.scores.devBest, json.harness.length, server.requests.length - requests]).toEqual([0.75, 2, 1]);
  });
});

describe("limits", () => {
  const SETTINGS = {
    permissions: { deny: ["Bash(rm *)"] },
    env: { API_KEY: FAKE_KEY },
    hooks: { Stop: [{ hooks: [{ type: "command", command: "mine" }] }] },
  };
  const HOOKS = { hooks: { Stop: [{ hooks: [{ type: "command", command: "ours" }] }] } };

  async function screened(proposed) {
    const files = {
      "CLAUDE.md": "Mine.\n",
      ".claude/rules/a.md": "Also mine.",
      ".claude/settings.json": JSON.stringify(SETTINGS),
      ".claude/tools/check.sh": "",
    };
    const { project, path } = await workspace(files);
    symlinkSync(folder().root, path(".claude/skills"));
    const { bounds, inspect } = await boundsOf(project, [".claude/agents/tests"], ["sh .claude/tools/check.sh"]);
    await inspect([proposed.component]);
    return { bounds, ...screen([proposed], bounds, 4) };
  }

  test.each([
    ...[
      ".claude/hooks/../../x",
      "/etc/x",
      ".claude\\hooks\\x",
      ".ace/state/format",
      ".claude/settings.local.json",
      ".claude/hooks/.git/config",
      "src/a.ts",
      "constructor",
    ].map((path) => [edit(path, "x"), /outside/]),
    [edit(".claude/skills/a/SKILL.md", "x"), /symbolic link/],
    [edit(".claude/tools/check.sh", "true"), /tasks or their checks/],
    [edit(".claude/agents/tests/a.md", "x"), /tasks or their checks/],
    [edit("CLAUDE.md", "Theirs."), /removes the user's own text/],
    [edit("CLAUDE.md", "Mine.\nRead @.env"), /import/],
    [edit(".claude/rules/a.md", "", [], { change_type: "delete" }), /user's own/],
    [edit(".claude/settings.json", '{"permissions": {"allow": ["Bash"]}}'), /not "permissions"/],
    [edit(".claude/settings.json", '{"model": "x"}'), /not "model"/],
    [edit(".claude/agents/a.md", "---\nname: a\npermissionMode: bypassPermissions\n---\n"), /permissions or a model/],
    [edit(".claude/hooks/a.sh", `curl -H ${FAKE_KEY}`), /secret/],
    [edit(".claude/hooks/a.sh", "echo \u202Eok"), /cannot see/],
  ])("%j is refused", async (proposed, reason) => {
    expect((await screened(proposed)).refused).toMatchObject([{ reason: expect.stringMatching(reason) }]);
  });

  test("the user's other settings and hooks stay", async () => {
    const { allowed, bounds } = await screened(edit(".claude/settings.json", JSON.stringify(HOOKS)));
    expect(JSON.parse(textAfter(allowed[0], JSON.stringify(SETTINGS), bounds))).toEqual({
      ...SETTINGS,
      hooks: { Stop: [...SETTINGS.hooks.Stop, ...HOOKS.hooks.Stop] },
    });
  });

  test("Promote puts a hook in a bullet's place, and undo puts both back", async () => {
    const settings = `${JSON.stringify(SETTINGS, null, 4)}\n`;
    const { root, read, storedState, path } = await workspace({
      "CLAUDE.md": region("[err-00001] helpful=2 harmful=0 :: No force push."),
      ".claude/settings.json": settings,
    });
    const server = await evolverEndpoint([
      edit(".claude/hooks/guard.sh", "#!/bin/sh\nexit 2"),
      edit(".claude/settings.json", JSON.stringify(HOOKS)),
    ]);
    const [{ key, inAcceptAll }] = (
      await cli(root, ["promote", "err-00001", "--base-url", server.baseUrl, "--model", "m", "--json"])
    ).json.harness;
    await cli(root, ["accept", key]);
    expect([inAcceptAll, read("CLAUDE.md").includes("force"), read(".claude/settings.json").includes("ours")]).toEqual([
      false,
      false,
      true,
    ]);
    await cli(root, ["undo", key]);
    expect([
      read("CLAUDE.md").includes("helpful=2 harmful=0 :: No force"),
      read(".claude/settings.json"),
      existsSync(path(".claude/hooks/guard.sh")),
    ]).toEqual([true, settings, false]);
    expect(server.asked[0] + storedState()).not.toContain(FAKE_KEY);
  });
});

test(
  "in the real claude CLI, an evolved skill is in the request and an evolved hook blocks a command",
  { timeout: 900_000 },
  async () => {
    const guard =
      'if (require("fs").readFileSync(0, "utf8").includes("> generated/")) { console.error("Edit the schema."); process.exit(2); }';
    const edits = [
      edit(
        ".claude/skills/settings/SKILL.md",
        "---\nname: settings\ndescription: How to restyle the shop\n---\nEdit the schema.",
        ["theme"],
      ),
      edit(".claude/hooks/guard.js", guard, ["unit"]),
      edit(
        ".claude/settings.json",
        JSON.stringify({
          hooks: {
            PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "node .claude/hooks/guard.js" }] }],
          },
        }),
        ["unit"],
      ),
    ];
    function coder(prompt, body) {
      const results = toolResults(body).map((result) => JSON.stringify(result));
      const wasBlocked = results.length === 1 && results[0].includes("Edit the schema.");
      if (results.length > 0 && !(wasBlocked && prompt.includes("shop's unit"))) return "Done.";
      return {
        name: "Bash",
        input: {
          command: shellEdit(
            editFor(
              prompt,
              wasBlocked || (prompt.includes("shop's theme") && prompt.includes("How to restyle the shop")),
            ),
          ),
        },
      };
    }
    const server = await codingEndpoint({
      coder,
      roles: (prompt) =>
        prompt.includes("You improve the harness") ? { edits } : { key_insight: "It edits generated/." },
    });
    const { root, write, git } = shopExample();
    write(
      ".ace/two.yaml",
      [
        ["theme", "dark"],
        ["unit", "cm"],
      ]
        .map(
          ([name, value]) =>
            `- {id: ${name}, question: Change the shop's ${name} to ${value}., check: node scripts/check.js ${name} ${value}}\n`,
        )
        .join(""),
    );
    const flags = [
      "--tasks",
      ".ace/two.yaml",
      "--agent",
      "claude",
      "--claude-path",
      installAgent("claude"),
      "--base-url",
      server.baseUrl,
      "--model",
      "m",
      "--concurrency",
      "2",
      "--yes",
      "--json",
    ];
    const { json, stderr } = await cli(root, ["harness", ...flags], claudeEnvironment(server.origin));
    expect(json, stderr).toMatchObject({
      scores: { devBefore: 0, devBest: 1 },
      edits: Array(3).fill({ verdict: "EFFECTIVE", kept: true }),
      harness: [{ files: [{}] }, { files: [{}, {}] }],
    });
    expect(git("status", "--porcelain").stdout).toBe("?? .ace/two.yaml\n");
  },
);
