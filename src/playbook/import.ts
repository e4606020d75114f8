// Reads the bullets of a file that the user says is a playbook.
import * as z from "zod/mini";
import { parseJson } from "../base/json";
import { parsePlaybook } from "./parse";
import { OTHERS } from "./sections";
import { END_MARKER, START_MARKER } from "./syntax";
import type { Bullet } from "./types";

/** A bullet's head holds nine digits of each count. */
const count = z._default(z.int().check(z.gte(0), z.lt(1e9)), 0);

const JsonExport = z.object({
  bullets: z.array(
    z.object({
      id: z._default(z.string(), ""),
      section: z._default(z.string(), OTHERS),
      helpful: count,
      harmful: count,
      content: z.string(),
    }),
  ),
});

export function importedBullets(text: string): Bullet[] {
  const json = JsonExport.safeParse(parseJson(text.trim()));
  if (json.success) return json.data.bullets;
  const playbook = parsePlaybook(text);
  // It need not look like a playbook to be read as one.
  return playbook.region ? playbook.bullets : parsePlaybook(`${START_MARKER}\n${text.trim()}\n${END_MARKER}`).bullets;
}
