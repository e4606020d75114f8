// npm run bench [NAME...]
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { commands } from "./commands";
import { editor } from "./editor";
import { editorRuns } from "./editor-runs";
import { histories } from "./histories";
import { loop } from "./loop";
import { proof } from "./proof";
import { realModel } from "./real-model";
import { runs } from "./runs";
import { shortlist } from "./shortlist";
import type { Row } from "./support";
import { transcripts } from "./transcripts";

const BENCHMARKS: Record<string, () => Promise<Row[]>> = {
  histories,
  loop,
  editor,
  commands,
  runs,
  "editor-runs": editorRuns,
  transcripts,
  shortlist,
  proof,
  "real-model": realModel,
};

const [name, ...others] = process.argv.slice(2);
if (name && others.length === 0) {
  const benchmark = BENCHMARKS[name];
  if (!benchmark) throw new Error(`Choose from: ${Object.keys(BENCHMARKS).join(", ")}`);
  console.log(`\n${name}: ${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
  console.table(await benchmark());
} else {
  // Each in its own process, so that peak memory is its own.
  for (const each of name ? [name, ...others] : Object.keys(BENCHMARKS)) {
    execFileSync(process.execPath, [...process.execArgv, process.argv[1]!, each], { stdio: "inherit" });
  }
}
