// Laying evidence out in a prompt.

/** Keeps both ends, since a trace opens with the plan and closes with the result. */
export function clip(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const half = Math.max(0, Math.floor((maxChars - 5) / 2));
  const head = text.slice(0, half).replace(/[\uD800-\uDBFF]$/, "");
  const tail = text.slice(text.length - half).replace(/^[\uDC00-\uDFFF]/, "");
  return `${head} […] ${tail}`;
}

/** The length to which the longest texts must be clipped for all of them to fit `maxChars`. */
function fairShare(texts: readonly string[], maxChars: number): number {
  let left = maxChars;
  for (const [index, length] of texts
    .map((text) => text.length)
    .sort((a, b) => a - b)
    .entries()) {
    const share = Math.floor(left / (texts.length - index));
    if (length > share) return share;
    left -= length;
  }
  return Infinity;
}

/** Each non-empty part in a tag of its name, within `maxChars` in all. */
export function blocks(parts: Record<string, string | undefined>, maxChars = Infinity): string {
  const present = Object.entries(parts).flatMap(([name, text]) => (text?.trim() ? [[name, text.trim()] as const] : []));
  const share = fairShare(
    present.map(([, text]) => text),
    maxChars,
  );
  return present.map(([name, text]) => `<${name}>\n${clip(text, share)}\n</${name}>`).join("\n");
}
