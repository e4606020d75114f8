// Embeddings by text, so that each text is paid for once. One file for each model: a width, then name and vector pairs.
import { readFile } from "node:fs/promises";
import { digest } from "../base/digest";
import type { Embed } from "../engine/ports";
import { redactSecrets } from "../secrets/redact";
import { cachePath, writeStateFile } from "./state-folder";
import { ignoreMissing } from "../base/text-file";

const NAME_BYTES = 16;
const TEXTS_PER_CALL = 32;
const MAX_TEXT_CHARS = 2000;

async function readCache(path: string): Promise<Map<string, Float32Array>> {
  const bytes = await readFile(path).catch(ignoreMissing);
  const vectors = new Map<string, Float32Array>();
  if (!bytes || bytes.length < 4) return vectors;
  const width = bytes.readUInt32LE();
  for (let at = 4, size = NAME_BYTES + 4 * width; at + size <= bytes.length; at += size) {
    vectors.set(
      bytes.toString("latin1", at, at + NAME_BYTES),
      new Float32Array(bytes.buffer, bytes.byteOffset + at + NAME_BYTES, width),
    );
  }
  return vectors;
}

export async function cachedVectors(
  root: string,
  embed: Embed,
  texts: string[],
  signal: AbortSignal,
): Promise<Float32Array[]> {
  const path = cachePath(root, `vectors-${digest(embed.model)}.bin`);
  const known = await readCache(path);
  const names = texts.map((text) => digest(text));
  const missing = [...new Set(texts.filter((_, index) => !known.has(names[index]!)))];
  try {
    for (let start = 0; start < missing.length; start += TEXTS_PER_CALL) {
      const batch = missing.slice(start, start + TEXTS_PER_CALL);
      const vectors = await embed.vectors(
        batch.map((text) => redactSecrets(text).slice(0, MAX_TEXT_CHARS)),
        signal,
      );
      // The server now has another model under this name.
      if (known.size > 0 && vectors[0]?.length !== known.values().next().value?.length) {
        known.clear();
        await writeStateFile(root, path, "");
        return await cachedVectors(root, embed, texts, signal);
      }
      for (const [index, text] of batch.entries()) known.set(digest(text), vectors[index]!);
    }
  } finally {
    const kept = [...new Set(names)].flatMap((name) => (known.has(name) ? [[name, known.get(name)!] as const] : []));
    if (missing.length > 0 && kept[0]) {
      const parts = kept.flatMap(([name, vector]) => [
        Buffer.from(name, "latin1"),
        new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength),
      ]);
      await writeStateFile(
        root,
        path,
        Buffer.concat([new Uint8Array(Uint32Array.of(kept[0][1].length).buffer), ...parts]),
      );
    }
  }
  return names.map((name) => known.get(name)!);
}
