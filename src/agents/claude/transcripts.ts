import { join } from "node:path";
import { foldersIn, inEach, transcriptsIn } from "../../transcripts/folders";
import type { Transcript } from "../../transcripts/steps";
import { everyHome } from "../homes";
import { CLAUDE } from "./profile";
import { claudeCode } from "./reader";

export async function claudeTranscripts(): Promise<Transcript[]> {
  const homes = await everyHome(CLAUDE.home);
  const projects = await inEach(homes, (home) => foldersIn(join(home, "projects")));
  return inEach(projects, (project) => transcriptsIn(project, claudeCode));
}
