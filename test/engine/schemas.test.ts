import { expect, test } from "vitest";
import { evolverPrompt } from "../../src/engine/harness/evolver";
import { curatorPrompt } from "../../src/engine/roles/curator";
import { generatorPrompt } from "../../src/engine/roles/generator";
import { surveyJob } from "../../src/engine/roles/history-reflector";
import { judgePrompt } from "../../src/engine/roles/judge";
import { reflectorPrompt } from "../../src/engine/roles/reflector";
import { taskWriterPrompt } from "../../src/engine/roles/task-writer";
import { curationJob } from "../../src/engine/roles/theme-curator";
import { joinJob } from "../../src/engine/roles/theme-joiner";
import { tidyPrompt } from "../../src/engine/roles/tidier";
import { judgingJob } from "../../src/engine/roles/turn-reflector";

const task = { question: "Why?" };
const bullet = { id: "misc-00001", content: "A.", helpful: 0, harmful: 0 };
const draft = (bullets) => ({ playbook: { bullets }, pending: [], rejections: [], elsewhere: [] });
const curator = (bullets) => curatorPrompt({ briefing: "", draftPlaybook: draft(bullets) }, []);
const reflector = (used) => reflectorPrompt({ task, attempt: { trace: "", answer: "" }, used }, 100);

// A model writes its fields in the schema's order, and strict providers refuse keywords that they do not know.
test("each role's schema is what providers have been sent, to the byte", async () => {
  const prompts = {
    generator: generatorPrompt("", task),
    judge: judgePrompt(task, "", "", 100),
    reflector: reflector([bullet]),
    "reflector, no bullets": reflector([]),
    curator: curator([bullet]),
    "curator, no bullets": curator([]),
    "task writer": taskWriterPrompt({ message: "", testDiff: "", fixLines: [] }, 100),
    tidier: tidyPrompt([]),
    survey: surveyJob({ file: [] }, [], false).prompt([], 1000),
    "theme joiner": joinJob.prompt([], 1000),
    "theme curator": curationJob({ file: [] }, draft([])).prompt([], 1000),
    "turn reflector": judgingJob.prompt([], 1000),
    evolver: evolverPrompt({
      layout: { promptPath: "system.md" },
      files: {},
      evidence: {},
      editBudget: 1,
      maxChars: 100,
    }),
  };
  const lines = Object.entries(prompts).map(([name, { schema }]) => `${name}: ${JSON.stringify(schema)}\n`);
  await expect(lines.join("")).toMatchFileSnapshot("../fixtures/reply-schemas.txt");
});

test("a reply that ignores the schema is still read, and what is no text is empty", () => {
  const operations = [{ type: "DELETE", content: null, sources: ["2", "x"] }, { content: { text: "A." } }, 7];
  expect(curator([]).read(JSON.stringify({ operations })).operations).toEqual([
    { type: "DELETE", section: "", content: "", sources: [2] },
    ...Array(2).fill({ type: "", section: "", content: "", sources: [] }),
  ]);
});
