import { expect, test } from "vitest";
import { restore } from "../../src/app/proposals/decisions";
import { conversationRoles, shop } from "../support/conversation-model";
import { scriptedModel } from "../support/scripted-model";

test("Teach turns a note into a proposal, and says why when it cannot", async () => {
  const { run, view } = await shop("- Be brief.\n");
  const teach = (note) => run(scriptedModel(conversationRoles()), { kind: "teach", request: { source: { note } } });
  await teach("Use pnpm.");
  expect((await view()).proposals).toMatchObject([{ content: "Use pnpm.", quote: { speaker: "user" } }]);
  expect((await teach("Be brief.")).message).toBe("Nothing was proposed. Your own instructions already say this.");
  const full = await run(scriptedModel(), { kind: "teach", request: { source: { note: "Lint." } }, tokenBudget: 20 });
  expect(full.message).toMatch(/no room/);
});

test("a note that the Curator passes over can be restored as it was typed", async () => {
  const { run, view, project } = await shop();
  await run(scriptedModel({ curator: () => ({ operations: [] }) }), {
    kind: "teach",
    request: { source: { note: "Use pnpm." } },
  });
  await restore(project, (await view()).rejections[0].key);
  expect((await view()).proposals).toMatchObject([{ content: "Use pnpm.", quote: { speaker: "user" } }]);
});
