import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { vi } from "vitest";
import { folder } from "./folder";
import { jsonl } from "./playbooks";

export const CORRECTION = "never edit files under generated/";
export const RULE = "Never edit files under generated/; change schema/ and run npm run codegen.";
export const TESTS_BULLET = "[str-00001] helpful=2 harmful=0 :: Run the tests after every change to src/.";

export function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const claudeFolder = (home, cwd) => join(home, ".claude", "projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"));

/** Puts the sample transcripts in a home, as if they had been made in `cwd` long ago. */
export function installSamples(home, cwd) {
  const targets = {
    claude: claudeFolder(home, cwd),
    codex: join(home, ".codex", "sessions", "2020", cwd.replace(/\W/g, "")),
  };
  for (const [agent, target] of Object.entries(targets)) {
    const source = join("test/fixtures/transcripts", agent);
    for (const name of readdirSync(source, { recursive: true }).filter((name) => name.endsWith(".jsonl"))) {
      put(
        join(target, name),
        readFileSync(join(source, name), "utf8")
          .replaceAll("/home/dev/shop", cwd)
          .replaceAll("2027-01-02T", "2020-01-02T"),
      );
    }
  }
}

/** Gives this test a home of its own. */
export function scratchHome() {
  const { root } = folder();
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, root);
  return root;
}

export const user = (text) => ({ type: "user", message: { content: text } });
export const agent = (text) => ({ type: "assistant", message: { content: [{ type: "text", text }] } });
export const loaded = (content) => ({
  type: "attachment",
  attachment: { type: "instructions", files: [{ path: "CLAUDE.md", content }] },
});
export const call = (input, id, name = "Bash") => ({
  type: "assistant",
  message: { content: [{ type: "tool_use", id, name, input }] },
});
export const result = (content, is_error = false, tool_use_id) => ({
  type: "user",
  message: { content: [{ type: "tool_result", tool_use_id, content, is_error }] },
});
export const ran = (command, output, failed = false) => [call({ command }), result(output, failed)];
export const refusal = (words) =>
  result(
    `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${words}`,
    true,
  );

export function writeConversation(home, cwd, name, records, timestamp = "2020-02-01T00:00:00.000Z", gitBranch) {
  const path = join(claudeFolder(home, cwd), `${name}.jsonl`);
  put(
    path,
    jsonl(
      records
        .flat()
        .map((record, index) => ({ parentUuid: null, ...record, uuid: `${name}-${index}`, cwd, gitBranch, timestamp })),
    ),
  );
  return path;
}

/** A Codex rollout of these payloads. */
export function writeRollout(path, meta, payloads, timestamp = "2020-02-01T00:00:00.000Z") {
  const records = [
    { type: "session_meta", payload: meta },
    ...payloads.map((payload) => ({ type: "event_msg", payload })),
  ];
  put(path, jsonl(records.map((record) => ({ timestamp, ...record }))));
  return path;
}

export const codexTurn = (message) => [
  { type: "user_message", message },
  { type: "message", role: "assistant", content: [{ text: "Done." }] },
];

export const corrected = (words, ...before) => [
  user("Add a package."),
  ...before,
  agent("Ran npm."),
  user(words),
  agent("Done."),
];
