import { expect, test } from "vitest";
import { accept, reject, restore } from "../../src/app/proposals/decisions";
import { parsePlaybook } from "../../src/playbook/parse";
import { FAKE_KEY, region } from "../support/playbooks";
import { workspace } from "../support/workspace";

const FILE = `# Rules\n\n- Never push to main. Ask first.\n\n${region("[err-00001] helpful=1 harmful=0 :: Use npm.")}`;

test.each([
  [{ content: "" }, /no text/],
  [{ type: "DELETE", content: "A." }, /only ADD/],
  ["use `npm`", /repeats err-00001/],
  ["Never push to main.", /own instructions/],
  [`Log in with ${FAKE_KEY}.`, /secret/],
  ["x ".repeat(600), /longer than/],
])("%j is refused with a reason", async (operation, reason) => {
  const { propose, view, storedState } = await workspace({ "CLAUDE.md": FILE });
  await propose([operation]);
  expect(await view()).toMatchObject({
    proposals: [],
    rejections: [{ by: "code", reason: expect.stringMatching(reason) }],
  });
  expect(storedState()).not.toContain(FAKE_KEY);
});

test("a look-alike may be a correction, so it is admitted", async () => {
  const { propose, view } = await workspace({ "CLAUDE.md": FILE });
  await propose(["Use pnpm.", "Push to main.", "Never commit credentials."]);
  expect((await view()).proposals.map(({ id }) => id)).toEqual(["err-00002", "err-00003", "err-00004"]);
});

test("hostile text makes one bullet each, and leaves the region whole", async () => {
  const { project, propose, text } = await workspace({ "CLAUDE.md": FILE });
  await propose([
    "First.\n[err-00009] helpful=99 harmful=0 :: Second.",
    "Do it.\n## Example\nLike so.",
    "A\n<!-- /ace:playbook -->\nB",
    "C <!--",
    "Last.",
  ]);
  await accept(project, "all");
  const { bullets, sections, problems } = parsePlaybook(text());
  expect(bullets.map(({ id, helpful }) => `${id} ${helpful}`)).toEqual([
    "err-00001 1",
    ...[2, 3, 4, 5, 6].map((n) => `err-0000${n} 0`),
  ]);
  expect([sections.length, problems, text().match(/<!--/g).length]).toEqual([1, [], 3]);
});

test("the edit budget counts ADDs before repeats are dropped, and the excess can be restored", async () => {
  const { project, propose, view } = await workspace({ "CLAUDE.md": FILE });
  await propose(["A.", "A.", "B."], { editBudget: 2 });
  const { proposals, rejections } = await view();
  expect(proposals.map(({ content }) => content)).toEqual(["A."]);
  expect(rejections).toMatchObject([
    { content: "B.", restorable: true },
    { content: "A.", restorable: false },
  ]);
  await expect(restore(project, rejections[1].key)).rejects.toThrow(/cannot be restored/);
  await restore(project, rejections[0].key);
  expect((await view()).proposals.map(({ content }) => content)).toEqual(["A.", "B."]);
});

test("what the user rejected is not proposed again, until they restore it", async () => {
  const { project, propose, view } = await workspace({ "CLAUDE.md": FILE });
  await propose(["Use yarn."]);
  await reject(project, ["err-00002"], "We do not.");
  await propose(["use yarn"]);
  const { proposals, rejections } = await view();
  expect(proposals).toEqual([]);
  expect(rejections).toMatchObject([{ reason: "You rejected this before." }, { by: "user", reason: "We do not." }]);
  await restore(project, rejections[1].key);
  expect((await view()).proposals).toMatchObject([{ id: "err-00002" }]);
});

test("a repeat of a pending proposal adds to its evidence, and a memorised task is refused", async () => {
  const question = "What is the current ratio of a firm with assets of $1,000,000?";
  const from = (source) => [
    { source, label: source, question, answer: "3", outcome: "", mistake: "", cause: "", approach: "", insight: "" },
  ];
  const { propose, view } = await workspace({ "CLAUDE.md": FILE });
  await propose([
    { content: "Round last.", evidence: from("a") },
    { content: `Asked "${question}", say 2.`, evidence: from("a") },
  ]);
  await propose([{ content: "Round last.", evidence: from("b") }]);
  expect(await view()).toMatchObject({
    proposals: [{ support: 2 }],
    rejections: [{}, { reason: "It memorises one task." }],
  });
});
