import { join } from "node:path";
import { inEach, transcriptsIn } from "../../transcripts/folders";
import type { Transcript } from "../../transcripts/steps";
import { everyHome } from "../homes";
import { CODEX } from "./profile";
import { codex } from "./reader";

export async function codexTranscripts(): Promise<Transcript[]> {
  const homes = await everyHome(CODEX.home);
  const folders = homes.flatMap((home) => ["sessions", "archived_sessions"].map((name) => join(home, name)));
  return inEach(folders, (folder) => transcriptsIn(folder, codex, true));
}
