import fc from "fast-check";

const MARKDOWN = ["`", "`", "``", "*", "**", "_", "[", "]", "(", ")", "](u)", "<", ">", "<b>", '<a b="', '">', "\\"];
const BLOCKS = [
  "\n",
  "\n",
  "\n\n",
  "\n  ",
  "\n    ",
  "\n\t",
  "\r\n",
  "\n```\n",
  "\n```\n",
  "\n  ```\n",
  "~~~",
  "- ",
  "> ",
];
const SYNTAX = ["[err-00009]", " helpful=9 harmful=0 :: ", "helpful=", "## ", "---", "<!--", "-->", "\u200B", "\u2028"];
const IMPORTS = ["@x.md", "@x.md ", " @x.md ", "`@x.md "];
const COMMENTS = ["ace:playbook", "/ace:playbook", "ace:next 99", "ace:keep"].map((name) => `<!-- ${name} -->`);

/** Texts made of all that means something to Markdown, to the playbook's parser or to an agent. */
export const awkwardText = fc
  .array(fc.constantFrom(...MARKDOWN, ...BLOCKS, ...SYNTAX, ...COMMENTS, ...IMPORTS, ...IMPORTS, ..."     a.:"), {
    maxLength: 24,
    size: "max",
  })
  .map((parts) => parts.join(""));
