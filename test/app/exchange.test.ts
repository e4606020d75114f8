import { expect, test } from "vitest";
import { cli } from "../support/cli";
import { folder } from "../support/folder";
import { region } from "../support/playbooks";

const bullet = (number, counts, text) => `[misc-0000${number}] helpful=${counts[0]} harmful=${counts[1]} :: ${text}\n`;
const playbook = (...bullets) => region("## OTHERS\n", ...bullets);
const CODE = "Log in first:\n```python\n@retry\ndef go():\n\n    login(\\@args)\n```";

function project(files) {
  const scratch = folder(files);
  const run = async (...args) => (await cli(scratch.root, [...args, "--json"])).json;
  return { ...scratch, run, exported: async (format) => (await run("export", "--format", format)).text };
}

test("a JSON export comes back whole, code blocks and all", async () => {
  const texts = [CODE, "Import from `@/lib/db`, not \\@acme/old.", "Pass `f(\\@list)`."];
  const source = project({ "CLAUDE.md": playbook(...texts.map((text, n) => bullet(n + 1, [n, 1], text))) });
  const target = project({ "CLAUDE.md": "", "in.json": await source.exported("json") });
  await target.run("import", "in.json");
  await target.run("accept", ...(await target.run("list")).proposals.map(({ id }) => id));
  expect((await target.run("list")).bullets.toSorted((a, b) => a.helpful - b.helpful)).toMatchObject(
    texts.map((content, helpful) => ({ content, helpful, harmful: 1 })),
  );
});

test("a repeat brings its counts once, to a bullet or a proposal", async () => {
  const { run, write } = project({ "CLAUDE.md": playbook(bullet(1, [2, 3], "Use *npm*.")) });
  write("in.txt", bullet(7, [5, 1], "Use _npm_") + bullet(8, [1, 0], "Test first."));
  await run("import", "in.txt");
  write("in.txt", bullet(7, [5, 1], "Use _npm_") + bullet(8, [4, 0], "Test first."));
  for (const next of ["list", "save-counts", "list"]) {
    expect((await run("import", "in.txt")).message).toContain("2 bullets that you have already kept the higher");
    await run(next);
    expect(await run("list")).toMatchObject({ bullets: [{ helpful: 5, harmful: 3 }], proposals: [{ helpful: 4 }] });
  }
});

test("counts that are too large to take over are named", async () => {
  const { run } = project({
    "CLAUDE.md": playbook(bullet(1, [2, 0], "A.")),
    "in.txt": bullet(1, [999999999, 0], "A."),
  });
  expect((await run("import", "in.txt")).message).toContain("The counts of 1 repeat are too large");
});

test.each(["ace", "json"])("importing our own %s export changes no count", async (format) => {
  const texts = [CODE, "Twice.", "Twice.", "Read \\@docs. <!-- ace:keep -->"];
  const { run, write, exported } = project({
    "CLAUDE.md": playbook(...texts.map((text, n) => bullet(n, [3, 1], text))),
  });
  const { bullets } = await run("list");
  write("out.txt", await exported(format));
  await run("import", "out.txt");
  expect(await run("list")).toMatchObject({ bullets, proposals: [] });
});

test.each([
  ["system.md", "prompt", "Mine.\n## OTHERS\n\n- Read @docs.\n"],
  ["CLAUDE.md", "prompt", "Mine.\n## OTHERS\n\n- Read \\@docs.\n"],
  ["CLAUDE.md", "ace", ":: Read @docs.\n"],
  ["CLAUDE.md", "json", '"Read @docs."'],
])("%s as %s has no ace:keep, and only the backslashes that it needs", async (name, format, expected) => {
  const text = `Mine. <!-- ace:keep -->\n${playbook(bullet(1, [0, 0], "Read \\@docs. <!-- ace:keep -->"))}`;
  expect(await project({ [name]: text }).exported(format)).toContain(expected);
});
