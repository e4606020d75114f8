import { expect, test } from "vitest";
import { findRules } from "../../src/playbook/identity";

const isFound = (before, after, id = "a-1") =>
  findRules([{ id: "a-1", content: before }], [{ id, content: after }], { mayBeReworded: () => true }).size === 1;

const MARKUP_AND_TYPOS = [
  ["Run teh tests before you commit.", "Run the tests before you commit."],
  ["Keep commits small and focussed on one change.", "Keep commits small and focused on one change"],
  ["Use *only* `pnpm` in a_b.", "Use _only_ `pnpm` in a\\_b."],
  [
    "Keep the changelog in step with every public change.",
    "Keep the changelog in step\n  with every public change. <!-- ace:keep -->",
  ],
  ["Don't push to the main branch of this repository.", "Never push to the main branch of this repository."],
  ["Before you push anything at all, run npm test.", "Before you push anything at all, run `npm test`."],
];

test.each([
  ...MARKUP_AND_TYPOS,
  ["Prefer small commits with clear messages.", "Prefer small commits with descriptive messages."],
  ["Run the tests before you commit.", "Before committing, run the tests."],
  ["Write tests.", "Always write tests for fixes."],
  ["提交之前必须运行全部单元测试", "提交前请运行全部单元测试"],
])("%j is still the same rule as %j", (before, after) => expect(isFound(before, after)).toBe(true));

test.each(MARKUP_AND_TYPOS)("%j is found under a new id as %j", (before, after) =>
  expect(isFound(before, after, "b-9")).toBe(true),
);

test.each([
  ["Push to main when the tests pass.", "Never push to main when the tests pass."],
  ["Mock the database in unit tests.", "Don’t mock the database in unit tests."],
  ["Use npm to install the packages here.", "Use pnpm to install the packages here."],
  ["Use `npm`, not `pnpm`.", "Use `pnpm`, not `npm`."],
  ["Finish each piece of work with git push.", "Finish each piece of work with git pull."],
  ["Remove merged branches with `git branch -d`.", "Remove merged branches with `git branch -D`."],
  ["Put every new helper under src/base.", "Put every new helper under src/util."],
  ["Retry a failed upload 3 times.", "Retry a failed upload 30 times."],
  ["Run the linter before each commit.", "Run the linter after each commit."],
  ["Treat input from the queue as trusted.", "Treat input from the queue as untrusted."],
  ["Lint the files that changed.", "Lint only the files that changed."],
  ["Use tabs, not spaces.", "Use spaces, not tabs."],
  ["Always run the linter before the tests.", "Always run the tests before the linter."],
  ["Indent every file in this project with two spaces.", "Indent every file in this project with four spaces."],
  ["Finish each piece of work here with npm run build.", "Finish each piece of work here with npm run clean."],
  ["Finish each piece of work here with make test.", "Finish each piece of work here with make lint."],
  ["Always mock the database; never use fixtures.", "Never mock the database; always use fixtures."],
  ["Run the migrations against MySQL.", "Run the migrations against MSSQL."],
  ["Never commit secrets.", "Never commit binaries."],
  ["Run the linter before you commit.", "Run the unit tests before you commit."],
  ["Use tabs.", "Write a changelog entry."],
  ["提交之前要运行测试", "提交之前不要运行测试"],
])("%j and %j are two rules", (before, after) =>
  expect([isFound(before, after), isFound(after, before)]).toEqual([false, false]),
);

test("a rule is found by its words before another is found by its id", () => {
  const mine = { id: "a-2", content: "Prefer small commits with clear messages." };
  const [theirs, moved] = [
    { id: "a-2", content: "Prefer small commits with signed messages." },
    { ...mine, id: "a-3" },
  ];
  expect(findRules([mine], [theirs, moved], { mayBeReworded: () => true }).get(mine)).toBe(moved);
});
