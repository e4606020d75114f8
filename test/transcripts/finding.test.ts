// Which transcripts are this workspace's.
import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { findConversations, leaveOut } from "../../src/app/runs/conversations/find";
import { cli } from "../support/cli";
import { folder } from "../support/folder";
import { repository } from "../support/git";
import { overview, wordsFound } from "../support/overview";
import { jsonl } from "../support/playbooks";
import {
  agent,
  call,
  codexTurn,
  put,
  ran,
  scratchHome,
  user,
  writeConversation,
  writeRollout,
} from "../support/transcripts";

const FILES = ["a.js", "b.js", "c.js"];

function machine() {
  const home = scratchHome();
  const { path } = folder(
    Object.fromEntries(["CLAUDE.md", "web/CLAUDE.md", ...FILES].map((name) => [`shop/${name}`, name])),
  );
  const root = path("shop");
  const { git, commit } = repository(root);
  const head = commit();
  git("remote", "add", "origin", "git@example.com:acme/shop.git");
  const say = (cwd, words, records = [], branch) =>
    writeConversation(home, cwd, words, [user(words), ...records, agent("OK")], undefined, branch);
  const rollout = (place, meta, words) =>
    writeRollout(join(home, ".codex", place), { id: words, ...meta }, codexTurn(words));
  return { home, root, path, git, head, say, rollout };
}

const opening = (cwd, names) => names.map((name) => call({ file_path: join(cwd, name) }, "", "Read"));

/** One frame of one raw block, which is valid zstd. */
function zstd(bytes) {
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0, 0, 0]);
  header.writeUIntLE(bytes.length * 8 + 1, 6, 3);
  return Buffer.concat([header, bytes]);
}

test("my_app.v2 finds its own and its subfolder's transcripts, and not those of a name that collides", async () => {
  const home = scratchHome();
  const { path } = folder({ "my_app.v2/CLAUDE.md": "" });
  for (const name of ["my_app.v2", "my_app.v2/src", "my-app-v2", "my_app.v2-old"])
    writeConversation(home, path(name), name.replace(/\//, ""), [user(name), agent("Hello")]);
  expect((await wordsFound(path("my_app.v2"))).sort()).toEqual(["my_app.v2", "my_app.v2/src"]);
});

test("archived and compressed rollouts, a second account and a link are found", async () => {
  const { home, root, path, say, rollout } = machine();
  rollout("archived_sessions/a.jsonl", { cwd: root }, "archived");
  const plain = rollout("sessions/b.jsonl", { cwd: root }, "compressed");
  put(`${plain}.zst`, zstd(readFileSync(plain)));
  rmSync(plain);
  put(join(home, ".codex/sessions/damaged.jsonl.zst"), "This is not what its name says.");
  put(join(home, ".claude-work/projects/x/c.jsonl"), jsonl([{ ...user("second"), uuid: "c", cwd: root }]));
  put(path("named/projects/x/d.jsonl"), jsonl([{ ...user("named"), uuid: "d", cwd: root }]));
  vi.stubEnv("CLAUDE_CONFIG_DIR", path("named"));
  symlinkSync(root, path("link"));
  say(path("link"), "linked");
  expect((await wordsFound(root)).sort()).toEqual(["archived", "compressed", "linked", "named", "second"]);
  expect((await overview(root)).leftOut).toMatchObject([{ reason: expect.stringContaining("damaged.jsonl.zst") }]);
});

test("worktrees, clones and forks are found, and a project made from this one as a template is not", async () => {
  const { root, path, git, say } = machine();
  git("worktree", "add", path("twin"));
  const remotes = {
    local: root,
    https: "https://example.com/Acme/shop",
    fork: "git@example.com:me/shop.git",
    blog: "git@example.com:me/blog.git",
  };
  for (const [name, url] of Object.entries(remotes)) {
    git("clone", root, path(name));
    git("-C", path(name), "remote", "set-url", "origin", url);
  }
  mkdirSync(path("other/shop"), { recursive: true });
  repository(path("other/shop")).commit("Another project of the same name");
  for (const name of ["twin", ...Object.keys(remotes), "other/shop"]) say(path(name), name.replace("/", "-"));
  expect((await wordsFound(root)).sort()).toEqual(["fork", "https", "local", "twin"]);
  expect((await overview(root)).leftOut).toEqual([
    { count: 2, what: "transcript", reason: "they are of other projects" },
  ]);
});

test("a package of a monorepo has only its own part of a clone", async () => {
  const { root, path, git, say } = machine();
  git("clone", root, path("clone"));
  say(path("clone/web"), "ours");
  say(path("clone"), "top");
  expect(await wordsFound(join(root, "web"))).toEqual(["ours"]);
});

test("a folder that is gone is known by its remote, its commits, its branch or its files", async () => {
  const { root, path, git, head, say, rollout } = machine();
  git("branch", "add-coupons");
  rollout(
    "sessions/a.jsonl",
    { cwd: path("g1"), git: { repository_url: "https://example.com/acme/shop.git" } },
    "remote",
  );
  say(path("g2"), "commit", ran("git commit", `[topic ${head.slice(0, 7)}] Change`));
  say(path("g2"), "neighbour");
  say(path("g3"), "branch", [], "add-coupons");
  say(path("shop-old"), "files", opening(path("shop-old"), FILES));

  rollout(
    "sessions/b.jsonl",
    { cwd: path("n1"), git: { repository_url: "https://example.com/acme/blog", commit_hash: head } },
    "template",
  );
  say(path("n2"), "common branch", [], "main");
  say(path("n3"), "other files", opening(path("n3"), ["x.py", "y.py", "z.py"]), "add-coupons");
  say(path("n4"), "same layout", opening(path("n4"), FILES));
  say(path("workshop"), "part of a name", opening(path("workshop"), FILES));
  say(path("shop-talk"), "common files", opening(path("shop-talk"), ["CLAUDE.md", ".git", "web/CLAUDE.md"]));
  mkdirSync(path("client"));
  repository(path("client")).commit("Another project");
  say(path("client/worktrees/gone"), "inside another", [], "add-coupons");
  expect((await wordsFound(root)).sort()).toEqual(["branch", "commit", "files", "neighbour", "remote"]);
  expect((await overview(root)).leftOut).toMatchObject([
    { count: 1 },
    { count: 6, reason: expect.stringContaining("gone") },
  ]);
});

test("a worktree that was seen once stays known after it is removed", async () => {
  const { root, path, git, say } = machine();
  git("worktree", "add", "--detach", path("twin"));
  say(path("twin"), "there");
  await overview(root);
  git("worktree", "remove", path("twin"));
  expect(await wordsFound(root)).toEqual(["there"]);
});

test.skipIf(process.platform !== "linux")(
  "Copilot Chat is found in a multi-root window and on a remote's side",
  async () => {
    const { home, root, path } = machine();
    const window = join(home, ".config/Code/User/workspaceStorage/a");
    put(path("all.code-workspace"), '{\n// Both\n"folders": [{"path": "docs"}, {"path": "shop"},]}');
    put(join(window, "workspace.json"), JSON.stringify({ workspace: pathToFileURL(path("all.code-workspace")) }));
    put(
      join(window, "chatSessions/s.jsonl"),
      jsonl([{ kind: 0, v: { requests: [{ requestId: "r", message: { text: "multi-root" } }] } }]),
    );
    for (const [name, filePath] of [
      ["remote", join(root, "a.js")],
      ["elsewhere", path("docs/a.md")],
    ]) {
      const events = [
        { type: "session.start", data: { sessionId: name } },
        { type: "user.message", data: { content: name } },
        { type: "tool.execution_start", data: { toolName: "read_file", arguments: { filePath } } },
      ];
      put(
        join(home, ".vscode-server/data/User/workspaceStorage", name, "GitHub.copilot-chat/transcripts/t.jsonl"),
        jsonl(events),
      );
    }
    expect((await wordsFound(root)).sort()).toEqual(["multi-root", "remote"]);
  },
);

test("the command line lists conversations with no instruction file, and obeys what is left out", async () => {
  const { home, root, path, git, say, rollout } = machine();
  git("worktree", "add", path("twin"));
  rmSync(join(root, "CLAUDE.md"));
  say(root, "here");
  say(path("twin"), "there");
  rollout("sessions/a.jsonl", { cwd: root }, "password: Hunter2Hunter2");
  const list = (...flags) => cli(root, ["conversations", ...flags], { HOME: home, PATH: process.env.PATH });
  const words = async (...flags) =>
    (await list("--json", ...flags)).json.conversations.flatMap(({ messages }) => messages).sort();

  expect((await list("--json")).json.conversations).toContainEqual(
    expect.objectContaining({ agent: "Codex", at: "2020-02-01T00:00:00.000Z", messages: ["password: [redacted]"] }),
  );
  expect(await words("--leave-out", "codex", "--leave-out", "../twin")).toEqual(["here"]);
  expect(await list("--leave-out", "codx")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"codx" is not'),
  });
  const { sources } = await findConversations(root);
  await leaveOut(
    root,
    sources.map((source) => ({ ...source, isLeftOut: source.folder === root })),
  );
  expect(await words()).toEqual(["there"]);
  expect((await list()).stdout).toMatch(/Codex, 1 conversation: .*\(left out\)[^]*2 conversations: you left/);
});
