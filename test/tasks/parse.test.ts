import { expect, test } from "vitest";
import { parseTasks } from "../../src/tasks/parse";
import { groupIntoSources } from "../../src/tasks/sources";
import { splitTasks } from "../../src/tasks/split";
import { jsonl } from "../support/playbooks";

const ROWS = [
  { question: "One, two?", target: "1.10" },
  { question: "Three?", target: "café" },
];

test.each([
  ["a.jsonl", jsonl(ROWS)],
  ["a.jsonl", `\uFEFF\r\n${jsonl(ROWS).replaceAll("\n", "\r\n\r\n")}`],
  ["a.json", jsonl(ROWS)],
  ["a.jsonl", `\`\`\`jsonl\n${jsonl(ROWS)}\n\`\`\`\n`],
  ["a.jsonl", JSON.stringify(ROWS, null, 2)],
  ["a.JSON", JSON.stringify({ name: "set", tasks: ROWS })],
  ["a.jsonl", jsonl(ROWS.map(({ question, target }) => ({ context: question, Answer: target })))],
  ["a.csv", 'question,target\n"One, two?",1.10\nThree?,café'],
  ["a.csv", "sep=;\nMy tasks;;\n;;\n Input ;Expected;Notes\nOne, two?;1.10;\n;;\nThree?;café;x\n"],
  ["a.tsv", "PROMPT\tANSWER\r\nOne, two?\t1.10\r\nThree?\tcafé\r\n"],
  ["a.yaml", "- question: One, two?\n  target: 1.10\n- question: Three?\n  target: café\n"],
  ["a.yml", "tasks:\n  - {prompt: 'One, two?', expected: 1.10}\n  - {prompt: 'Three?', expected: café}\n"],
  ["a.yml", "question: One, two?\ntarget: 1.10\n---\nquestion: Three?\ntarget: café\n"],
])("%s %j gives the same tasks", (name, text) => {
  expect(parseTasks(text, name)).toMatchObject(ROWS.map((row) => ({ ...row, context: undefined })));
});

test.each([
  ["a.jsonl", "\n", /a.jsonl holds no tasks/],
  ["a.jsonl", '{"question": "a"}\n{"question": }\n', /Line 2 is not valid JSON/],
  ["a.jsonl", '{"question": "a"}\n{"q": "b"}\n', /line 2: There is no question.* among: q/],
  ["a.jsonl", '{"question": "a", "answer": "1", "expected": "2"}', /"answer" and "expected" both give the target/],
  ["a.jsonl", '{"question": "a", "target": "1", "scorer": "fuzzy"}', /"fuzzy" is not a scorer/],
  ["a.jsonl", '{"question": "a", "target": "(", "scorer": "regex"}', /Invalid regular expression/],
  ["a.csv", "question,target\n,2\n", /line 2: The question is empty/],
  ["a.csv", "q,a\n1,2\n", /No header row/],
  ["a.csv", "question,target\nOne, two?,3\n", /Line 2 has more cells/],
  ["a.csv", "question;target\nSum?;1,234\n", /"1,234" could be a decimal or a thousand/],
  ["a.yaml", "- question: [\n", /not valid YAML/],
  ["a.xlsx", "PK", /not a task file/],
])("%s %j is refused", (name, text, message) => {
  expect(() => parseTasks(text, name)).toThrow(message);
});

test("a YAML target keeps the types inside it", () => {
  expect(parseTasks("- {question: q, target: {id: 5, answer: 2}}", "a.yaml")[0].target).toBe('{"id":5,"answer":2}');
});

test("one file splits by seed, and keeps a repeated question on one side", () => {
  const tasks = parseTasks(
    jsonl(Array.from({ length: 200 }, (_, n) => ({ question: `Q${n % 100}`, target: "a" }))),
    "a.jsonl",
  );
  const split = (seed, mode = "offline") =>
    Object.values(splitTasks(tasks, { seed, mode })).map((set) => [...new Set(set.map(({ question }) => question))]);
  expect(split(1).map(({ length }) => length)).toEqual([60, 20, 20]);
  expect(split(1)).not.toEqual(split(2));
  expect(split(1, "online").slice(1)).toEqual([[], split(1)[2]]);
});

test("files that name their split form a set", () => {
  expect(
    groupIntoSources([
      "m_test.csv",
      "m_train.csv",
      "m_val.csv",
      "latest.csv",
      "train.yaml",
      "fix-test-runs.yaml",
      "test.json",
    ]),
  ).toEqual([
    { train: "m_train.csv", dev: "m_val.csv", test: "m_test.csv" },
    { tasks: "train.yaml" },
    { tasks: "fix-test-runs.yaml" },
    { test: "test.json" },
    { tasks: "latest.csv" },
  ]);
});
