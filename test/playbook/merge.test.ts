import fc from "fast-check";
import { expect, test } from "vitest";
import { accept } from "../../src/app/proposals/decisions";
import { castVote, saveCounts } from "../../src/app/rules/actions";
import { mergeVersions } from "../../src/app/sharing/team";
import { applyChange } from "../../src/playbook/edit";
import { mergePlaybooks } from "../../src/playbook/merge";
import { parsePlaybook } from "../../src/playbook/parse";
import { formatId } from "../../src/playbook/syntax";
import { cli } from "../support/cli";
import { repository } from "../support/git";
import { region } from "../support/playbooks";
import { workspace } from "../support/workspace";

const merge = (...texts) => mergeVersions(texts);

const BASE = `# Own\n\nIntro.\n\n${region("", "## OTHERS", "", "[misc-00001] helpful=1 harmful=0 :: Shared.", "", "<!-- ace:next 2 -->")}`;

test.each([BASE, "# Own\n", `\uFEFF${BASE}\nAfter.\n`.replaceAll("\n", "\r\n")])(
  "a real git merge of two evolved branches passes",
  async (base) => {
    const { root, project, propose, view, path, text, write } = await workspace({ "CLAUDE.md": base });
    const { git, commit } = repository(root);
    commit();
    await cli(root, ["merge", "--install"], { PATH: process.env.PATH });
    for (const branch of ["ours", "theirs"]) {
      git("checkout", "-b", branch, "main");
      git("clean", "-xdf", path(".ace"));
      await propose([`From ${branch}.`]).then(() => accept(project, "all"));
      if (base.includes("Shared")) await castVote(project, "misc-00001", "helpful").then(() => saveCounts(project));
      if (branch === "theirs") write("CLAUDE.md", text().replace("# Own", "# Renamed"));
      commit();
    }
    git("checkout", "ours");
    expect(git("merge", "theirs")).toMatchObject({ status: 0 });
    const { bullets, problems } = await view();
    expect(bullets.map(({ helpful, content }) => `${helpful} ${content}`)).toEqual([
      ...(base.includes("Shared") ? ["3 Shared."] : []),
      "0 From ours.",
      "0 From theirs.",
    ]);
    expect([problems, text().includes("# Renamed"), new Set(text().match(/\r?\n/g)).size]).toEqual([[], true, 1]);
  },
);

test.each([
  [
    "the user's text",
    BASE.replace("Intro", "Ours"),
    BASE.replace("Intro", "Theirs"),
    /<{7} ours\nOurs.\n={7}\nTheirs.\n>{7} theirs\n\n<!-- ace:playbook/,
  ],
  [
    "two rewrites",
    BASE.replace("Shared", "Ours"),
    BASE.replace("1 harmful=0 :: Shared", "2 harmful=0 :: Theirs"),
    /<{7} ours\n\[misc-00001\] helpful=2 .*Ours.\n={7}\n.*Theirs.\n>{7}/,
  ],
  [
    "a rewrite and a deletion",
    BASE.replace(/\[misc.*/, ""),
    BASE.replace("Shared", "Theirs"),
    /<{7} ours\n={7}\n.*Theirs.\n>{7}/,
  ],
])("a true conflict in %s is left as git would", async (_, ours, theirs, markers) => {
  expect(await merge(BASE, ours, theirs)).toEqual({ conflicts: 1, text: expect.stringMatching(markers) });
});

test("a note that one side wrote inside the playbook survives, and nothing else moves", async () => {
  const theirs = BASE.replace("## OTHERS", "## OTHERS\n\nA note.");
  expect((await merge(BASE, BASE.replace("helpful=1", "helpful=5"), theirs)).text).toBe(
    theirs.replace("helpful=1", "helpful=5"),
  );
  expect((await merge(BASE, BASE, BASE)).text).toBe(BASE);
});

test("a cherry-picked bullet's votes count once", async () => {
  const ours = BASE.replace("Shared.", "Shared.\n\n[misc-00002] helpful=4 harmful=0 :: Picked.").replace(
    "next 2",
    "next 3",
  );
  const theirs = ours.replace("helpful=1", "helpful=2");
  expect((await merge(BASE, ours, theirs)).text).toBe(theirs);
});

test("playbooks that were started in different places become one", async () => {
  const [top, rest] = ["# Own\n\n", "A.\n\nB.\n\nC.\n"];
  const { text } = await merge(
    top + rest,
    `${top}${region("[err-00001] Ours.")}\n${rest}`,
    `${top}${rest}\n${region("[err-00001] Theirs.")}`,
  );
  expect(parsePlaybook(text)).toMatchObject({ problems: [], bullets: [{ content: "Ours." }, { content: "Theirs." }] });
});

const section = fc.constantFrom("OTHERS", "STRATEGIES & INSIGHTS", "Mine");
const branch = fc.record({
  votes: fc.array(fc.nat(3), { minLength: 5, maxLength: 5 }),
  removed: fc.subarray([0, 1, 2, 3, 4]),
  added: fc.array(fc.tuple(section, fc.nat(3), fc.boolean()), { maxLength: 4 }),
});

test("no vote or bullet is lost, deletions hold, and no ids clash", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(section, { minLength: 1, maxLength: 5 }),
      branch,
      branch,
      async (sections, ...branches) => {
        const add = sections.map((section, index) => ({
          id: formatId("x", index + 1),
          section,
          content: `Base ${index}`,
          helpful: 1,
          harmful: 0,
        }));
        const base = parsePlaybook(applyChange(parsePlaybook("Own.\n"), { add }));
        const expected = new Map(add.map(({ content }) => [content, 1]));
        const sides = branches.map(({ votes, removed, added }, side) => {
          const of = ({ content }) => Number(content.at(-1));
          const change = {
            recount: base.bullets.map((bullet) => ({ bullet, counts: { helpful: 1 + votes[of(bullet)], harmful: 0 } })),
            remove: base.bullets.filter((bullet) => removed.includes(of(bullet))),
            add: added.map(([section, helpful, isShared], index) => ({
              id: formatId("x", base.nextNumber + index),
              section,
              helpful,
              harmful: 0,
              content: `New ${isShared ? "" : side} ${index}`,
            })),
          };
          for (const bullet of base.bullets)
            if (expected.has(bullet.content))
              expected.set(bullet.content, expected.get(bullet.content) + votes[of(bullet)]);
          for (const { content } of change.remove) expected.delete(content);
          // A rule that is new on both sides may have brought the same votes to each.
          for (const { content, helpful } of change.add)
            expected.set(content, Math.max(expected.get(content) ?? 0, helpful));
          return applyChange(base, change);
        });
        const { text, conflicts } = await mergePlaybooks(base.text, ...sides, async (_, ours) => ({
          text: ours,
          conflicts: 0,
        }));
        const { bullets, problems, nextNumber } = parsePlaybook(text);
        expect([new Map(bullets.map(({ content, helpful }) => [content, helpful])), bullets.length]).toEqual([
          expected,
          expected.size,
        ]);
        expect([conflicts, problems, text.startsWith("Own.\n\n<!-- ace:playbook")]).toEqual([0, [], true]);
        expect(nextNumber).toBeGreaterThanOrEqual(Math.max(...sides.map((side) => parsePlaybook(side).nextNumber)));
      },
    ),
  );
});
