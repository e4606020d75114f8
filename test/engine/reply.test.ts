import fc from "fast-check";
import { expect, test } from "vitest";
import { MalformedReply } from "../../src/base/errors";
import { blocks } from "../../src/engine/roles/blocks";
import { generatorPrompt } from "../../src/engine/roles/generator";

const { read } = generatorPrompt("", { question: "?" });
const REPLY = '{"reasoning": "a } b", "bullet_ids": ["[err-00001]"], "final_answer": "42"}';

test.each([
  ["plain", REPLY],
  ["fenced", `Here:\n\`\`\`json\n${REPLY}\n\`\`\`\nDone {ok}.`],
  ["after thinking", `<think>Try {"final_answer": "1"}.</think>${REPLY}`],
  ["after a draft", `Draft {"final_answer": "1"} and an open {brace. Final: ${REPLY}`],
  ["loose", "{reasoning: 'a', bullet_ids: 'err-00001', final_answer: 42,}"],
])("a reply that is %s is read", (_, text) => {
  expect(read(text)).toMatchObject({ answer: "42", bulletIds: ["err-00001"] });
});

test.each(["42", '{"answer": "42"}', '{"final_answer": null}', '<think>{"final_answer": "1"}'])(
  "%j is malformed",
  (text) => {
    expect(() => read(text)).toThrow(MalformedReply);
  },
);

test("a reply is read whole, and no part of it passes for a reply", () => {
  fc.assert(
    fc.property(fc.string(), fc.stringMatching(/^\S.*$/), fc.nat(), (reasoning, answer, cut) => {
      const text = JSON.stringify({ reasoning, final_answer: answer });
      expect(read(text).answer).toBe(answer);
      expect(() => read(text.slice(0, cut % text.length))).toThrow(MalformedReply);
    }),
  );
});

test("long evidence is clipped in the middle, and short evidence is left whole", () => {
  const text = blocks({ trace: `start${"x".repeat(5000)}end`, expected: "2.0" }, 100);
  expect(text).toMatch(/^<trace>\nstartx+ \[…\] x+end\n<\/trace>\n<expected>\n2.0\n<\/expected>$/);
  expect(text.length).toBeLessThan(150);
});
