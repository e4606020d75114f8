import { readdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { replaceFile } from "../../src/base/text-file";
import { startCli } from "../support/cli";
import { folder } from "../support/folder";

const KILL_AT_RENAME = `const fs = require("node:fs"), { rename } = fs;
fs.rename = (from, ...rest) => (from.includes("CLAUDE.md.tmp") ? process.kill(process.pid, "SIGKILL") : rename(from, ...rest));`;

test("what a kill in mid-write leaves is cleared by the next write", async () => {
  const { root } = folder({ "CLAUDE.md": "[misc-00001] helpful=0 harmful=0 :: A.\n" });
  const leftovers = () => readdirSync(root).filter((name) => name.includes(".tmp-"));
  const killer = folder({ "kill.cjs": KILL_AT_RENAME }).path("kill.cjs");
  await startCli(root, ["retire", "misc-00001"], {}, ["--require", killer]).done;
  expect(leftovers()).toHaveLength(1);
  const { code } = await startCli(root, ["retire", "misc-00001"]).done;
  expect([code, leftovers()]).toEqual([0, []]);
}, 60_000);

test("the user's files stay, and so does a write that is under way", async () => {
  const live = `a.md.tmp-${String(process.pid).padStart(10, "0")}abcdef`;
  const kept = [
    "a.md",
    "a.md.tmp",
    "a.md.tmp-notes",
    "a.md.tmp-9990000000abcdef.bak",
    "b.md.tmp-9990000000abcdef",
    live,
  ];
  const { path } = folder(
    Object.fromEntries([...kept, "a.md.tmp-9990000000abcdef"].map((name) => [`docs/${name}`, ""])),
  );
  symlinkSync("docs/a.md", path("CLAUDE.md"));
  await replaceFile(path("CLAUDE.md"), "New.");
  expect(readdirSync(path("docs")).sort()).toEqual(kept.sort());
});
