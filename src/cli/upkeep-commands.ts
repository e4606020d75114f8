import { realpath, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { UserError } from "../base/errors";
import { EXPORT_FORMATS, type ExportFormat } from "../playbook/export";
import { plural } from "../protocol/format";
import { describeOutcome, describeUsage } from "../protocol/run-wording";
import { MAX_INSTRUCTION_MB, readText, replaceFile } from "../base/text-file";
import { explainConsent, findProject, openProject, YES, type Command } from "./command";
import {
  ACCEPT,
  acceptAll,
  requestFrom,
  RESUME,
  resumedRequest,
  RUN_FLAGS,
  runToProposals,
  settingsFrom,
} from "./running";
import type { Arguments } from "./flags";
import {
  checkFile,
  evidenceReport,
  exportText,
  history,
  importPlaybook,
  installMergeDriver,
  mergeVersions,
  recordInterruptions,
  restoreVersion,
  type RunRequest,
} from "../app";

const BUDGET = { tokenBudget: RUN_FLAGS.tokenBudget! };

export const tidyRequest = (args: Arguments): RunRequest =>
  requestFrom(args, "tidy", args.has("model") || args.has("curatorModel") ? {} : { model: "none" });

export const tidy: Command = {
  summary: "Propose merges and retirements, and show conflicts. With no model, only exact repeats are merged.",
  flags: { ...ACCEPT, ...RESUME, ...RUN_FLAGS },
  async run(args) {
    const project = await openProject(args);
    const request = args.has("resume") ? await resumedRequest(args, project, "tidy") : tidyRequest(args);
    return runToProposals(args, project, request);
  },
};

export const check: Command = {
  summary: "Report duplicate ids, broken lines, size limits and stale rules. Exits with 1 if there are any.",
  flags: BUDGET,
  async run(args) {
    const project = await openProject(args);
    const problems = (await checkFile(project, settingsFrom(args).tokenBudget)).map((finding) => ({
      ...finding,
      line: finding.line + 1,
    }));
    const lines = problems.map(({ line, kind, message }) => `${project.file.name}:${line}: ${kind}: ${message}`);
    return {
      json: { problems },
      text: lines.join("\n") || `${project.file.name} has no problems.`,
      exitCode: problems.length > 0 ? 1 : 0,
    };
  },
};

export const importBullets: Command = {
  summary: "Propose the bullets of an official ACE or FlashRSI playbook, with their counts.",
  operands: "SOURCE",
  flags: { ...ACCEPT, ...BUDGET, yes: RUN_FLAGS.yes! },
  async run(args) {
    if (args.operands.length !== 1) throw new UserError("Name one playbook to import.");
    const project = await openProject(args);
    const imported = await importPlaybook(project, resolve(args.operands[0]!), settingsFrom(args).tokenBudget);
    const accepted = args.has("accept") ? await acceptAll(args, project) : [];
    return {
      json: { ...imported, accepted },
      text: `${imported.message}${args.has("accept") ? ` Accepted ${accepted.length}.` : ""}`,
    };
  },
};

export const exportBullets: Command = {
  summary: "Print the playbook as official ACE text, as JSON, or as a prompt to ship.",
  flags: {
    format: { value: "FORMAT", help: "ace (the default), json or prompt." },
    out: { value: "FILE", help: "Write to this file." },
  },
  async run(args) {
    const format = args.text("format") ?? "ace";
    if (!Object.hasOwn(EXPORT_FORMATS, format))
      throw new UserError(`--format must be ace, json or prompt, not "${format}".`);
    const project = await openProject(args);
    const text = await exportText(project, format as ExportFormat);
    const out = args.text("out");
    if (out !== undefined && (await realpath(out).catch(() => out)) === project.file.path)
      throw new UserError("--out must not be the instruction file itself.");
    if (out !== undefined) await writeFile(out, text);
    const { bullets } = JSON.parse(await exportText(project, "json")) as { bullets: unknown };
    return {
      json: { format, text, bullets },
      text: out === undefined ? text : `Wrote ${out}.`,
      isData: out === undefined,
    };
  },
};

export const showHistory: Command = {
  summary: "List runs and changes, or give one bullet's origin and votes as Markdown.",
  operands: "[ID]",
  flags: { restore: { value: "VERSION", help: "Bring back the bullets of a version from the list." }, ...YES },
  async run(args) {
    const project = await openProject(args);
    const [[id], version] = [args.operands, args.text("restore")];
    if (version !== undefined) {
      const restored = await restoreVersion(project, version, args.has("yes")).catch(explainConsent);
      return {
        json: { restored },
        text: restored ? `Restored ${version}.` : "The playbook already has those bullets.",
      };
    }
    if (id !== undefined) {
      const markdown = await evidenceReport(await project.readState(), id);
      return { json: { markdown }, text: markdown.trimEnd() };
    }
    await recordInterruptions(project);
    const entries = history(await project.readState());
    const lines = entries.map((entry) =>
      [
        entry.at.slice(0, 16).replace("T", " "),
        ...(entry.type === "run"
          ? [entry.id, `${describeOutcome(entry)}: ${describeUsage(entry.usage)}`]
          : entry.type === "change"
            ? [entry.version, entry.summary + (entry.undone ? " (undone)" : entry.key ? ` (undo ${entry.key})` : "")]
            : [entry.key, entry.summary + ("undone" in entry && entry.undone ? " (undone)" : "")]),
      ].join("  "),
    );
    return { json: { entries }, text: lines.join("\n") || "There is no history yet." };
  },
};

export const merge: Command = {
  summary: "Merge two branches' versions of the file into OURS. Exits with 1 on a true conflict.",
  operands: "BASE OURS THEIRS",
  flags: { install: { help: "Make this the git merge driver of the instruction file, in this clone." } },
  async run(args) {
    if (args.has("install")) {
      const project = await openProject(args);
      await installMergeDriver(project, process.argv[1]!);
      return { json: { installed: true }, text: `Git now merges ${project.file.name} with ace-playbook.` };
    }
    if (args.operands.length !== 3) throw new UserError("Name three files: BASE OURS THEIRS.");
    const versions = await Promise.all(args.operands.map((path) => readText(path, MAX_INSTRUCTION_MB)));
    // In the middle of a merge, the workspace may have no file to open.
    const project = await findProject(args).catch(() => undefined);
    const { text, conflicts } = await mergeVersions(versions as [string, string, string], process.cwd(), project);
    await replaceFile(args.operands[1]!, text);
    return {
      json: { conflicts },
      text: `Merged the playbook, with ${plural(conflicts, "conflict")}.`,
      exitCode: conflicts > 0 ? 1 : 0,
    };
  },
};
