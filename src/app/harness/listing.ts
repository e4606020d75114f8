import type { Edit } from "../../engine/harness/edits";

/** For the user to read before any of it runs. */
export const codeListing = (edits: Edit[]): string =>
  edits
    .map(({ component, rationale, content }) => `=== ${component}\n=== ${rationale.replace(/\s+/g, " ")}\n\n${content}`)
    .join("\n\n");
