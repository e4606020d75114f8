import fc from "fast-check";
import { expect, test } from "vitest";
import { toInertText } from "../../src/playbook/content";
import { applyChange, computeEdits } from "../../src/playbook/edit";
import { parsePlaybook } from "../../src/playbook/parse";
import { STANDARD_SECTIONS } from "../../src/playbook/sections";
import { formatId } from "../../src/playbook/syntax";
import { region } from "../support/playbooks";

const bullet = (id, content, section = "OTHERS") => ({ id, content, section, helpful: 0, harmful: 0 });
const add = (text, ...bullets) => applyChange(parsePlaybook(text), { add: bullets });

test("a new region has the documented layout, and sections keep the standard order", () => {
  const once = add("# My project\nOwn text.\n", bullet("misc-00001", "A."));
  expect(add(once, bullet("err-00003", "B.", "COMMON MISTAKES TO AVOID"), bullet("misc-00002", "C.")))
    .toBe(`# My project
Own text.

<!-- ace:playbook -->

## COMMON MISTAKES TO AVOID

[err-00003] helpful=0 harmful=0 :: B.

## OTHERS

[misc-00001] helpful=0 harmful=0 :: A.

[misc-00002] helpful=0 harmful=0 :: C.

<!-- ace:next 4 -->
<!-- /ace:playbook -->
`);
});

test("a fence left open is closed first, and an example in a fence is not the region", () => {
  const example = `\`\`\`md\n${region("[err-00009] helpful=0 harmful=0 :: Example.")}\`\`\`\n\n~~~~sh\nls`;
  const text = add(add(example, bullet("misc-00001", "A.")), bullet("misc-00002", "B."));
  expect(text.startsWith(`${example}\n~~~~\n\n<!-- ace:playbook -->`)).toBe(true);
  expect(parsePlaybook(text).bullets.map(({ id }) => id)).toEqual(["misc-00001", "misc-00002"]);
});

test("a recount touches only the counters, and one that changes nothing is no edit", () => {
  const playbook = parsePlaybook(region("-  [g-00001]   A.  ", "[g-00002] helpful=1  harmful=0 :: B."));
  const recount = playbook.bullets.map((bullet) => ({ bullet, counts: { helpful: 1, harmful: 0 } }));
  expect(applyChange(playbook, { recount })).toBe(
    region("-  [g-00001] helpful=1 harmful=0 :: A.  ", "[g-00002] helpful=1  harmful=0 :: B."),
  );
  expect(computeEdits(playbook, { recount: recount.slice(1) })).toEqual([]);
});

test("a section goes with its last bullet, unless it holds a note", () => {
  const playbook = parsePlaybook(
    region("", "## OTHERS", "", "[g-00001] A.", "", "## STRATEGIES & INSIGHTS", "", "Note.", "", "[g-00002] B.", ""),
  );
  expect(applyChange(playbook, { remove: playbook.bullets })).toBe(
    region("", "## STRATEGIES & INSIGHTS", "", "Note.", "", "<!-- ace:next 3 -->"),
  );
});

test("nothing is written into a region whose bounds are in doubt", () => {
  expect(() => add("<!-- ace:playbook -->\nMy own text.\n", bullet("misc-00001", "A."))).toThrow(
    /Line 1: .*no <!-- \/ace:playbook -->/,
  );
});

test("another tool's playbook gets no marker of ours", () => {
  expect(add("## OTHERS\n[misc-00001] A.", bullet("misc-00002", "B."))).toBe(
    "## OTHERS\n[misc-00001] A.\n\n[misc-00002] helpful=0 harmful=0 :: B.",
  );
});

const ownLine = fc.oneof(
  fc.constantFrom("# Title", "```", "~~~", "- item", "  ```", "", "  ", "---", "规则", "<!-- note -->", "## OTHERS"),
  fc.string(),
);
const hostile = fc
  .array(
    fc.oneof(
      fc.string({ unit: "binary", maxLength: 5 }),
      fc.constantFrom(
        "\n",
        "## X",
        "```",
        "<!--",
        "<!-- /ace:playbook -->",
        "[err-00009]",
        " helpful=9 harmful=0 :: ",
        "\u2028",
        "@.env",
      ),
    ),
  )
  .map((parts) => toInertText(`Do ${parts.join("")}`));
const round = fc.record({
  add: fc.array(
    fc.record({ content: hostile, section: fc.constantFrom(...STANDARD_SECTIONS.map(({ title }) => title)) }),
    { maxLength: 4 },
  ),
  remove: fc.array(fc.nat(6), { maxLength: 2 }),
  vote: fc.nat(6),
});

test("any series of changes keeps the user's bytes and line ends, and reads back as it was written", () => {
  fc.assert(
    fc.property(
      fc.array(ownLine),
      fc.constantFrom("\n", "\r\n"),
      fc.constantFrom("", "\uFEFF"),
      fc.array(round, { maxLength: 5 }),
      (lines, eol, bom, rounds) => {
        const own = bom + ["Title", ...lines, "End"].join(eol);
        const expected = new Map();
        let text = own;
        let next = 1;
        for (const { add, remove, vote } of rounds) {
          const playbook = parsePlaybook(text);
          const change = {
            add: add.map(({ content, section }) => bullet(formatId("x", next++), content, section)),
            remove: playbook.bullets.filter((_, index) => remove.includes(index)),
            recount: playbook.bullets
              .slice(vote, vote + 1)
              .map((bullet) => ({ bullet, counts: { helpful: bullet.helpful + 7, harmful: 0 } })),
          };
          for (const { bullet, counts } of change.recount) Object.assign(expected.get(bullet.id), counts);
          for (const { id } of change.remove) expected.delete(id);
          for (const added of change.add) expected.set(added.id, { ...added });
          text = applyChange(playbook, change);
        }
        const { bullets, problems, nextNumber } = parsePlaybook(text);
        expect(text.startsWith(own)).toBe(true);
        expect(text.replaceAll(eol, "")).not.toMatch(/[\r\n]/);
        expect(text.endsWith("\n")).toBe(false);
        expect(bullets.toSorted((a, b) => a.id.localeCompare(b.id))).toMatchObject([...expected.values()]);
        expect({ problems, nextNumber }).toEqual({ problems: [], nextNumber: next });
      },
    ),
  );
});
