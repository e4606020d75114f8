import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { vi } from "vitest";
import { folder } from "./folder";
import { jsonl } from "./playbooks";

export const CORRECTION = "never edit files under generated/";
export const RULE = "Never edit files under generated/; change schema/ and run npm run codegen.";
export const TESTS_BULLET = "[str-00001] helpful=2 harmful=0 :: Run the tests after every change to src/.";

function put(path, text) {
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
export const ran = (command, output, failed = false) => [
  { type: "assistant", message: { content: [{ type: "tool_use", name: "Bash", input: { command } }] } },
  { type: "user", message: { content: [{ type: "tool_result", content: output, is_error: failed }] } },
];

export function writeConversation(home, cwd, name, records, timestamp = "2020-02-01T00:00:00.000Z") {
  const path = join(claudeFolder(home, cwd), `${name}.jsonl`);
  put(
    path,
    jsonl(
      records
        .flat()
        .map((record, index) => ({ parentUuid: null, ...record, uuid: `${name}-${index}`, cwd, timestamp })),
    ),
  );
  return path;
}

/** A scripted Reflector that finds the first of `lessons` whose quote is in the turn, and a Curator that adds each insight. */
export function conversationRoles(lessons = { [CORRECTION]: RULE }) {
  return {
    reflector({ system, user }) {
      const turn = user.slice(user.lastIndexOf("<turn>"));
      const [quote = "", insight = ""] = Object.entries(lessons).find(([quote]) => turn.includes(quote)) ?? [];
      const idOf = (text) =>
        /^\[(\S+)\]/.exec(system.split("\n").find((line) => text && line.includes(text)) ?? "")?.[1];
      const tags = [
        { id: idOf(insight), tag: "ignored" },
        { id: /AGENT/.test(user) && idOf("Run the tests after"), tag: "helpful" },
      ];
      return {
        error_identification: "It did not know.",
        key_insight: insight,
        quote,
        bullet_tags: tags.filter(({ id }) => id),
      };
    },
    curator({ system, user }) {
      const insights = [...user.matchAll(/Insight: (.*)/g)].map(([, content], index) => ({
        content,
        sources: [index + 1],
      }));
      const idOf = ({ content }) =>
        /^\[(\S+)\]/.exec(system.split("\n").find((line) => line.endsWith(`] ${content}`)) ?? "")?.[1];
      return {
        operations: insights
          .filter((item) => !idOf(item))
          .map((item) => ({ type: "ADD", section: "common mistakes to avoid", ...item })),
        repeats: insights.filter(idOf).map((item) => ({ id: idOf(item), sources: item.sources })),
      };
    },
  };
}

/** For endpoints, which see one text and no role. */
export function answerPrompt(prompt, roles = conversationRoles()) {
  const [role, start] = prompt.includes("<diagnosis_1>")
    ? ["curator", "<budget>"]
    : ["reflector", /<previous_turn>|<turn>/];
  const split = prompt.search(start);
  return JSON.stringify(
    split === -1 ? { status: "ok" } : roles[role]({ system: prompt.slice(0, split), user: prompt.slice(split) }),
  );
}
