// Adds one entry to a JSON text, or takes one out, and leaves every other byte as it is.
//
// Taking the last entry out of a list or an object must tell whether we made that too, or it was there, empty. The text
// itself says: what we make has white space behind its opening bracket, and an entry in an empty one of theirs has none.
import { parseTree, type Node } from "jsonc-parser";
import { lineEndNear } from "../../playbook/lines";

const endOf = ({ offset, length }: Node): number => offset + length;
const cut = (text: string, start: number, end: number, put = ""): string =>
  text.slice(0, start) + put + text.slice(end);

/** Of two equal keys the later counts, as for `JSON.parse`. */
function nodeAt(text: string, path: string[]): Node | undefined {
  return path.reduce<Node | undefined>(
    (node, key) => node?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1],
    parseTree(text.replace(/^\uFEFF/, " ")),
  );
}

const valuesAt = (text: string, path: string[]): Node[] =>
  (nodeAt(text, path)?.children ?? []).map((child) => (child.type === "property" ? child.children![1]! : child));

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))![0];

function append(text: string, container: Node, key: string | undefined, value: unknown): string {
  const last = container.children!.at(-1);
  const gap = last ? /\s*$/.exec(text.slice(container.offset, last.offset))![0] : "";
  const isOnOneLine = last && !text.slice(container.offset, endOf(container)).includes("\n");
  const lines = JSON.stringify(value, null, /^[ \t]+(?=")/m.exec(text)?.[0] ?? 2);
  const json = isOnOneLine
    ? lines.replace(/\n\s*/g, " ")
    : lines.replaceAll("\n", lineEndNear(text, container.offset) + indentAt(text, (last ?? container).offset));
  const entry = key === undefined ? json : `${JSON.stringify(key)}: ${json}`;
  return last
    ? cut(text, endOf(last), endOf(last), `,${gap || " "}${entry}`)
    : cut(text, container.offset + 1, container.offset + 1, entry);
}

/** Adds `value` to the list at `path`, or under `key` to the object there. What is missing on the way is made. */
export function withEntry(text: string | undefined, path: string[], key: string | undefined, value: unknown): string {
  const container = nodeAt(text ?? "", path);
  if (container) return append(text!, container, key, value);
  const made = key === undefined ? [value] : { [key]: value };
  if (path.length > 0) return withEntry(text, path.slice(0, -1), path.at(-1), made);
  // A blank file stays in front, so that it is not taken for none.
  return `${text === undefined ? "" : `${text}\n`}${JSON.stringify(made, null, 2)}\n`;
}

function remove(text: string, entry: Node): string | undefined {
  const container = entry.parent;
  if (!container) return /^([^]*)\n$/.exec(text.slice(0, entry.offset))?.[1];
  if (container.type === "property") return remove(text, container);
  const index = container.children!.indexOf(entry);
  const [before, after] = [container.children![index - 1], container.children![index + 1]];
  if (before) return cut(text, endOf(before), endOf(entry));
  if (after) return cut(text, entry.offset, after.offset);
  return entry.offset === container.offset + 1 ? cut(text, entry.offset, endOf(entry)) : remove(text, container);
}

/** Takes the last entry at `path` that `isOurs` picks out. Gives undefined if we made the file, and nothing is left. */
export function withoutEntry(
  text: string,
  path: string[],
  isOurs: (value: unknown, key?: string) => boolean,
): string | undefined {
  const keyOf = ({ parent }: Node): string | undefined =>
    parent?.type === "property" ? (parent.children![0]!.value as string) : undefined;
  const entry = valuesAt(text, path).findLast((node) =>
    isOurs(JSON.parse(text.slice(node.offset, endOf(node))), keyOf(node)),
  );
  return entry ? remove(text, entry) : text;
}
