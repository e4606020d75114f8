import { createHash } from "node:crypto";

/** A short, stable name for some text. Stored state depends on it. */
export const digest = (...parts: string[]): string =>
  createHash("sha1").update(parts.join("\0")).digest("hex").slice(0, 16);
