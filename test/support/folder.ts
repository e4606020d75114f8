import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A scratch folder that goes when the test ends. */
export function folder(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "ace-test-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const path = (name) => join(root, name);
  function write(name, text) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  }
  for (const [name, text] of Object.entries(files)) write(name, text);
  const executable = (name, text) => (writeFileSync(path(name), text, { mode: 0o755 }), path(name));
  return { root, path, write, executable, read: (name) => readFileSync(path(name), "utf8") };
}
