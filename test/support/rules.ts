import { createLearningStore } from "../../src/app/runs/learning-store";
import { region } from "./playbooks";

/** Each rule is `text` or `[text, helpful, harmful]`. Ids count from 1. */
export const playbookOf = (...rules) =>
  region(
    "",
    "## OTHERS",
    ...rules
      .map((rule) => [rule].flat())
      .flatMap(([text, helpful = 0, harmful = 0], index) => [
        "",
        `[misc-0000${index + 1}] helpful=${helpful} harmful=${harmful} :: ${text}`,
      ]),
    "",
    `<!-- ace:next ${rules.length + 1} -->`,
  );

/** As a run would, one from each of the tasks `source-0`, `source-1` and so on. */
export async function vote(project, id, count, { tag = "helpful", source = "task" } = {}) {
  const store = createLearningStore(project, "test");
  const { key } = (await store.draftPlaybook()).find(id);
  await store.vote(
    Array.from({ length: count }, (_, index) => ({ bullet: key, source: `${source}-${index}`, label: source, tag })),
  );
}

export async function prove(project, id) {
  const { key, content } = (await createLearningStore(project).draftPlaybook()).find(id);
  const { textSubject } = await import("../../src/app/rules/verdicts");
  const proof = {
    verdict: "helps",
    effect: 0.5,
    interval: [0.2, 0.8],
    tasks: 20,
    errored: 0,
    fixed: [],
    broken: [],
    extraTokens: 9,
  };
  await project.transact(({ append }) =>
    append([{ type: "proved", ...proof, id, key, text: textSubject({ content }), run: "test", at: "2027" }]),
  );
}

export const evidenceFrom = (source) => [
  { source, label: source, question: "", outcome: "", mistake: "", cause: "", approach: "", insight: "" },
];

/** In the order of the file. */
export const countsIn = ({ bullets }) =>
  bullets
    .toSorted((a, b) => a.line - b.line)
    .map(({ helpful, harmful, content }) => `+${helpful} -${harmful} ${content}`);

export const textsOf = (items) => items.map(({ content }) => content);
