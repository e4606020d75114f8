import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { describeFailure } from "../../src/cli/failure";
import { cli } from "../support/cli";
import { folder } from "../support/folder";
import { FAKE_KEY } from "../support/playbooks";

test("an unexpected error offers its stack trace, which names the source", async () => {
  const { root, path } = folder({ "CLAUDE.md": "# Own\n" });
  mkdirSync(path(".ace/state/format"), { recursive: true });
  const [plain, debug, expected] = await Promise.all([
    cli(root, ["list"]),
    cli(root, ["list"], { ACE_DEBUG: "1" }),
    cli(root, ["nonsense"]),
  ]);
  expect(plain.stderr).toMatch(/^ace-playbook: EISDIR.*\nSet ACE_DEBUG=1 to see the stack trace\.\n$/);
  expect(debug.stderr).toMatch(/\n +at .*src\/store\/[\w-]+\.ts:\d+/);
  expect(expected.stderr).not.toContain("ACE_DEBUG");
});

test("a stack trace holds its causes, and no key", () => {
  const error = new Error("Sent plain-words.", { cause: new Error(`Got ${FAKE_KEY}.`) });
  const { message, help } = describeFailure(error, { ACE_DEBUG: "1", ACE_API_KEY: "plain-words" });
  expect(message).toBe("Sent [redacted].");
  expect(help).toMatch(/^\nError: Sent \[redacted\]\.\n +at [^]*Caused by: Error: Got \[redacted\]\./);
});
