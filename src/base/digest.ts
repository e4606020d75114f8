import { createHash } from "node:crypto";
import { withRecent } from "./recent";

/** A short, stable name for some text. Stored state depends on it. */
export const digest = (...parts: string[]): string =>
  createHash("sha1").update(parts.join("\0")).digest("hex").slice(0, 16);

/** Of a system prompt, which hundreds of calls share. */
export const promptDigest = withRecent(4, digest);
