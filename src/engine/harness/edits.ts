// An edit to the harness: its manifest, what code allows it to be, and what it does to the files.
import { unsafeReason } from "../curation/admission";
import { UserError } from "../../base/errors";
import { toInertText } from "../../playbook/content";
import { applyChange } from "../../playbook/edit";
import { cutOut, ownText, parsePlaybook } from "../../playbook/parse";
import { holdsSecret } from "../../secrets/redact";
import { OTHERS } from "../../playbook/sections";
import { formatId } from "../../playbook/syntax";
import { commandsInFrontMatter, frontMatter } from "./commands";
import { componentOf, PLAYBOOK_PATH, type Files, type Layout } from "./components";
import { additionsIn, isShared, withAdditions } from "./shared-files";

const MAX_FILE_CHARS = 100_000;
const HIDDEN = /[\u202A-\u202E\u2066-\u2069\u200B\u2060\u{E0000}-\u{E007F}]|[^\P{Cc}\t\r\n]/u;
const IMPORT = /(?<![\p{L}\p{N}\\])@\S/u;
const GRANTS =
  /^\W*(?:allowed-?tools|permission-?mode|model)\W*:|[{,]\W*(?:allowed-?tools|permission-?mode|model)\W*:/im;
const RUNS_IN_BODY = /!`|```!/;

export type EditVerdict = "EFFECTIVE" | "PARTIALLY_EFFECTIVE" | "INEFFECTIVE" | "MIXED" | "HARMFUL";

/** The field names are AHE's. */
export interface Manifest {
  component: string;
  change_type: "new_file" | "modify" | "delete";
  /** The file's new text; for a shared file, the entries to add; for the playbook, a bullet. */
  content: string;
  failure_pattern_addressed: string;
  predicted_task_fixes: string[];
  predicted_regressions: string[];
  constraint_level: string;
  rationale: string;
}

export interface Edit extends Manifest {
  id: string;
  at: string;
}

export interface Bounds extends Layout {
  /** The user's files as they were at the start. */
  original: Files;
  /** Why a path that looks fine may not be written, such as being a task's or lying behind a link. */
  forbids(path: string): string | undefined;
}

const linesOf = (text = ""): string[] =>
  ownText(parsePlaybook(text))
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** The manifest as it may be applied. Throws a `UserError` that says why it may not. */
export function checked(manifest: Manifest, bounds: Bounds): Manifest {
  const { component: path, change_type, content } = manifest;
  const component = componentOf(path, bounds);
  const original = bounds.original[path];
  const refuseIf = (condition: unknown, reason: string): void => {
    if (condition) throw new UserError(reason);
  };
  refuseIf(!component, `${path} is outside the harness's components.`);
  refuseIf(bounds.forbids(path), `${path} ${bounds.forbids(path)}.`);
  refuseIf(content.length > MAX_FILE_CHARS, "It is too long.");
  if (path === PLAYBOOK_PATH) {
    refuseIf(change_type === "delete", "Bullets can only be added.");
    refuseIf(unsafeReason(toInertText(content)), "The bullet is empty, or holds what looks like a secret.");
    return { ...manifest, content: toInertText(content) };
  }
  refuseIf(
    change_type === "delete" && original !== undefined && (isShared(path) || component === "System prompt"),
    `${path} holds the user's own text or settings.`,
  );
  refuseIf(
    !isShared(path) && holdsSecret(original ?? ""),
    `${path} holds what looks like a secret, so it is left alone.`,
  );
  if (change_type === "delete") return { ...manifest, content: "" };

  const text = isShared(path) ? additionsIn(path, original, content) : content;
  refuseIf(holdsSecret(text), "It holds what looks like a secret.");
  refuseIf(HIDDEN.test(text), "It holds characters that a reviewer cannot see.");
  refuseIf(
    GRANTS.test(frontMatter(text)) && frontMatter(text) !== frontMatter(original ?? ""),
    "It sets permissions or a model.",
  );
  if (component === "System prompt") {
    refuseIf(
      parsePlaybook(text).problems.some(({ kind }) => kind === "broken-marker"),
      "It breaks the playbook's markers.",
    );
    const kept = linesOf(original);
    const added = linesOf(text).filter((line) => (line === kept[0] ? !kept.shift() : true));
    refuseIf(kept.length > 0, `It removes the user's own text: "${kept[0]?.slice(0, 80)}".`);
    refuseIf(
      added.some((line) => IMPORT.test(line) || line.includes("<!--")),
      "It adds an @ import or a comment.",
    );
  }
  return { ...manifest, content: text };
}

/** It would be executed, so the user must see it first. */
export function isCode({ component: path, change_type, content }: Manifest, layout: Layout): boolean {
  if (change_type === "delete" || path === PLAYBOOK_PATH || path === layout.instructionFile) return false;
  const isProse =
    /\.(?:md|txt)$/i.test(path) && !RUNS_IN_BODY.test(content) && commandsInFrontMatter(content).length === 0;
  return !isProse || ["Middleware", "Tool implementations"].includes(componentOf(path, layout) ?? "");
}

/** A file's text after one edit. The playbook in the instruction file stays as `current` has it. */
export function textAfter(
  { component, change_type, content }: Pick<Manifest, "component" | "change_type" | "content">,
  current: string | undefined,
  layout: Layout,
): string | undefined {
  if (change_type === "delete") return undefined;
  if (isShared(component)) return withAdditions(component, current, content);
  if (component !== layout.instructionFile || current === undefined) return content;
  const [before, echoed, after] = cutOut(parsePlaybook(content.replace(/^\uFEFF/, "")));
  const playbook = cutOut(parsePlaybook(current))[1];
  const text = echoed || !playbook ? before + playbook + after : `${before.trimEnd()}\n\n${playbook}\n`;
  return (
    (current.startsWith("\uFEFF") ? "\uFEFF" : "") + text.replace(/\r?\n/g, current.includes("\r\n") ? "\r\n" : "\n")
  );
}

/** A later edit of a file replaces an earlier one. */
export function filesWith(edits: Manifest[], bounds: Bounds): Files {
  const files = { ...bounds.original };
  const bullets = edits.filter(({ component }) => component === PLAYBOOK_PATH);
  for (const edit of edits.filter((edit) => !bullets.includes(edit)))
    files[edit.component] = textAfter(edit, bounds.original[edit.component], bounds);
  const playbook = parsePlaybook(files[bounds.instructionFile] ?? "");
  const add = bullets.map(({ content }, index) => ({
    id: formatId("misc", playbook.nextNumber + index),
    section: OTHERS,
    helpful: 0,
    harmful: 0,
    content,
  }));
  return { ...files, [bounds.instructionFile]: applyChange(playbook, { add }) };
}
