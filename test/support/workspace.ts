import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { diskDocuments } from "../../src/app/project/documents";
import { planRun } from "../../src/app/runs/planner";
import { Project } from "../../src/app/project/project";
import { executeRun } from "../../src/app/runs/run";
import { readReview, reviewView } from "../../src/app/proposals/views";
import { readSettings } from "../../src/engine/settings";
import { findInstructionFile } from "../../src/app/project/instruction-file";
import { folder } from "./folder";
import { propose } from "./playbooks";

export const openProject = async (root, documents = diskDocuments) =>
  new Project(root, await findInstructionFile(root), documents);

export async function workspace(files, documents = diskDocuments) {
  const scratch = folder(files);
  const project = await openProject(scratch.root, documents);
  return {
    ...scratch,
    project,
    text: () => scratch.read(project.file.name),
    propose: (operations, limits) => propose(project, operations, limits),
    /** As a new process would see it. */
    async view() {
      const fresh = await openProject(scratch.root, documents);
      return reviewView(await readReview(fresh));
    },
    storedState: () =>
      readdirSync(scratch.path(".ace/state"), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
        .join("\n"),
    async run(
      model,
      { kind = "evolve", signal = new AbortController().signal, learnAnyway = true, request = {}, ...given } = {},
    ) {
      const splits = ["tasks", "train", "dev", "test"].filter((split) => `${split}.jsonl` in files);
      const source = Object.fromEntries(splits.map((split) => [split, `${split}.jsonl`]));
      const plan = await planRun(project, {
        kind,
        source,
        settings: readSettings((name) => given[name]),
        votesOnly: false,
        ...request,
      });
      return executeRun(project, plan, {
        model,
        embed: model.embed,
        modelNames: { curator: "scripted" },
        signal,
        onProgress() {},
        approveCode: async () => true,
        confirmPerfectDev: async () => learnAnyway,
      });
    },
  };
}
