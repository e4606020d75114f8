// Real, labelled histories: how many of the labelled messages reach the model, and for how many tokens.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { estimateTokens } from "../../src/playbook/measure";
import type { UsageView } from "../../src/protocol/views";
import { chosen, round, scratch, timeCli, type Row } from "./support";

const END_CHARS = 30;

type Labelled = { messages: string[] }[];

/** What the data folder's `history.mjs` gives. */
type LayOut = (
  labels: string,
  gitFolder: string,
  into: string,
) => {
  workspace: string;
  home: string;
  labels: { lessons: Labelled; alreadyInFile: Labelled };
  said(place: string): string;
};

function cloneOf(repository: string): string {
  const folder = resolve(process.env.ACE_CLONES ?? ".cache/histories", basename(repository));
  if (!existsSync(folder)) execFileSync("git", ["clone", "--mirror", `https://github.com/${repository}.git`, folder]);
  return folder;
}

async function measure(name: string, labelsFile: string, layOut: LayOut): Promise<Row> {
  const { repo } = JSON.parse(readFileSync(labelsFile, "utf8")) as { repo: string };
  const { workspace, home, labels, said } = layOut(labelsFile, cloneOf(repo), scratch());
  const evolve = ["evolve", "--from", "transcripts"];
  const plan = await timeCli<{ preview: string; calls: number; tokens: number }>(
    workspace,
    [...evolve, "--preview"],
    home,
  );
  const { preview, calls, tokens } = plan.json;
  // A long message may lose pasted output from its middle.
  const hasArrived = (words: string): boolean =>
    preview.includes(words.slice(0, END_CHARS)) && preview.includes(words.slice(-END_CHARS));
  const places = [...labels.lessons, ...labels.alreadyInFile].flatMap(({ messages }) => messages);
  const arrived = places.filter((place) => hasArrived(said(place))).length;
  const row = {
    history: name,
    reach: `${arrived} of ${places.length} (${round((100 * arrived) / places.length)}%)`,
    planSeconds: plan.seconds,
    firstCallTokens: estimateTokens(preview),
    planned: `${calls} calls, ${tokens} tokens`,
  };

  const { ACE_BASE_URL: baseUrl, ACE_MODEL: model } = process.env;
  if (!baseUrl || !model) return row;
  const flags = ["--base-url", baseUrl, "--model", model, "--yes"];
  const { usage, proposals } = (
    await timeCli<{ usage: UsageView; proposals: unknown[] }>(workspace, [...evolve, ...flags], home)
  ).json;
  return {
    ...row,
    spent: `${usage.calls} calls, ${usage.inputTokens + usage.outputTokens} tokens`,
    proposals: proposals.length,
  };
}

export async function histories(): Promise<Row[]> {
  const folder = process.env.ACE_HISTORIES;
  if (!folder) return [{ skipped: "Set ACE_HISTORIES to a folder of labelled histories." }];
  const { layOut } = (await import(pathToFileURL(resolve(folder, "history.mjs")).href)) as { layOut: LayOut };
  const files = readdirSync(folder).filter((name) => name.endsWith(".json"));
  const rows: Row[] = [];
  for (const [name, file] of chosen(
    Object.fromEntries(files.map((file) => [basename(file, ".json"), join(folder, file)])),
  ))
    rows.push(await measure(name, file, layOut));
  return rows;
}
