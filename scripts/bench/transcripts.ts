// 1 GB of transcripts in Claude Code's format: the sample conversations, repeated with new ids and realistic outputs.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { diskDocuments } from "../../src/app/project/documents";
import { Project } from "../../src/app/project/project";
import { findConversations } from "../../src/app/runs/conversations/find";
import { planConversations } from "../../src/app/runs/conversations/plan";
import { readSettings } from "../../src/engine/settings";
import { END_MARKER, START_MARKER } from "../../src/playbook/syntax";
import { findInstructionFile } from "../../src/app/project/instruction-file";
import { put, round, scratch, timeCli, timeHere, type Row } from "./support";

const SAMPLES = "test/fixtures/transcripts/claude";
const TOTAL_BYTES = 1e9;
const FILES = 200;
/** The samples' tool results are a line long; real ones hold files and logs. */
const OUTPUT = String.raw`  const total = items.reduce((sum, item) => sum + item.price, 0);\n`.repeat(100);

/** The samples' agent had this bullet, so turns are picked for it. */
const PLAYBOOK = `${START_MARKER}\n[str-00001] helpful=2 harmful=0 :: Run the tests after every change to src/.\n${END_MARKER}\n`;

export function writeTranscripts(home: string, root: string): number {
  const sample = readdirSync(SAMPLES)
    .filter((name) => /[1-49]\.jsonl$/.test(name))
    .map((name) => readFileSync(join(SAMPLES, name), "utf8"))
    .join("")
    .replaceAll("/home/dev/shop", root)
    .replaceAll("2027-01-02T", "2020-01-02T")
    .replaceAll('","type":"tool_result","content":"', `$&${OUTPUT}`);
  const copies = Math.round(TOTAL_BYTES / FILES / sample.length);
  for (let file = 0; file < FILES; file++) {
    const text = Array.from({ length: copies }, (_, copy) => sample.replaceAll('"uuid":"', `$&${file}-${copy}-`)).join(
      "",
    );
    put(join(home, ".claude", "projects", root.replace(/[^a-zA-Z0-9]/g, "-"), `${file}.jsonl`), text);
  }
  return FILES * copies * sample.length;
}

export async function transcripts(): Promise<Row[]> {
  const [home, root] = [scratch(), scratch({ "CLAUDE.md": PLAYBOOK })];
  const bytes = writeTranscripts(home, root);
  Object.assign(process.env, {
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: "",
    CODEX_HOME: "",
    XDG_CONFIG_HOME: "",
    APPDATA: "",
  });
  const project = new Project(root, (await findInstructionFile(root))!, diskDocuments);
  const request = { kind: "study", source: {}, votesOnly: false, settings: readSettings(() => undefined) } as const;

  const preview = ["evolve", "--from", "transcripts", "--preview"];
  const cold = await timeCli(root, preview, home, ["--require", resolve("scripts/bench/peak-memory.cjs")]);
  const peakMB = round(Number(readFileSync(join(home, "peak"), "utf8")) / 1e6);
  rmSync(join(root, ".ace"), { recursive: true, force: true });

  const first = await timeHere(() => planConversations(project, request));
  const rescan = await timeHere(() => findConversations(root));
  const cli = await timeCli(root, preview, home);
  const sent = `${round((100 * first.result.preview!().length) / bytes, 2)}%`;
  return [
    {
      case: `first plan, ${round(bytes / 1e6)} MB`,
      seconds: first.seconds,
      stallMs: first.stallMs,
      sent,
      plan: first.result.summary,
    },
    { case: "rescan", seconds: rescan.seconds, stallMs: rescan.stallMs },
    { case: "first plan, command line", seconds: cold.seconds, peakMB },
    { case: "next plan, command line", seconds: cli.seconds },
  ];
}
