import { expect, test } from "vitest";
import { scoreAnswer } from "../../src/engine/scoring/scorers";
import { toTask } from "../../src/tasks/fields";

test.each([
  [{ target: "2.0" }, "2.00", 1],
  [{ target: 1234567.5 }, "$1,234,567.50", 1],
  [{ target: "0,25" }, "The ratio is 0.25.", 1],
  [{ target: "-3" }, "−3", 1],
  [{ target: "-3" }, "3", 0],
  [{ target: "42" }, "42 or 43", 0],
  [{ target: "0" }, "none", 0],
  [{ target: "0.2" }, "0.21", 0],
  [{ target: "0.2", tolerance: 0.01 }, "0.21", 1],
  [{ target: "200", scorer: { type: "number", tolerance: "1%" } }, "202", 1],
  [{ target: "12345678901234567891" }, "12345678901234567892", 0],
  [{ target: "1.2.3" }, "1.2.3", 1],
  [{ target: "Heron" }, ' "heron". ', 1],
  [{ target: "heron" }, "not heron", 0],
  [{ target: "heron", scorer: "Contains" }, "Queue HERON, please", 1],
  [{ target: "^v\\d+$", scorer: "regex" }, "v12", 1],
  [{ target: { a: [1], b: 2 } }, '```json\n{"b": 2, "a": [1.0]}\n```', 1],
  [{ target: { a: 1 } }, "a: 1", 0],
  [{ target: ["a", "b", 3, "d"] }, "a, x, 3.0, d", 0.75],
  [{ target: "a,b", scorer: "list" }, "a, b, c, d", 0.5],
])("%j scores %j as %d", (fields, answer, score) => {
  const { scorer, target } = toTask({ question: "?", ...fields }, "t");
  expect(scoreAnswer(scorer, answer, target)).toBe(score);
});
