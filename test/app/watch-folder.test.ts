import { renameSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { watchFolder } from "../../src/vscode/workspace/watch-folder";
import { folder } from "../support/folder";

test.each(["work", "main"])("a folder in %s is followed as the folders above it come and go", async (owner) => {
  const { path, write, read } = folder({ "work/CLAUDE.md": "" });
  const ledger = `${owner}/.ace/state/ledgers/a.jsonl`;
  const errors = [];
  let seen;
  function look() {
    try {
      seen = read(ledger);
    } catch {
      seen = "missing";
    }
  }
  const listener = { onChange: look, onError: (error) => errors.push(error) };
  onTestFinished(watchFolder(path(`${owner}/.ace/state/ledgers`), path("work"), listener).dispose);
  const expectSeen = (text) => expect.poll(() => seen, { timeout: 20_000 }).toBe(text);

  const removals = [
    () => rmSync(path(`${owner}/.ace`), { recursive: true }),
    () => renameSync(path(`${owner}/.ace`), path("moved")),
    () => rmSync(path(`${owner}/.ace/state/ledgers`), { recursive: true }),
  ];
  for (const remove of removals) {
    for (const text of ["made at once", "changed"]) {
      write(ledger, text);
      await expectSeen(text);
    }
    remove();
    write(ledger, "made again");
    await expectSeen("made again");
    write(ledger, "changed again");
    await expectSeen("changed again");
    rmSync(path(`${owner}/.ace`), { recursive: true });
    await expectSeen("missing");
  }
  expect(errors).toEqual([]);
});
