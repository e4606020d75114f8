// The paths and package scripts that a rule relies on. When in doubt, a mention is not one.
import { KEEP_COMMENT } from "./syntax";

export interface Reference {
  kind: "path" | "script";
  name: string;
}

const SCRIPT = /\b(?:npm|pnpm|yarn|bun) run (\w[\w:-]*\w)(?![\w:*<{/-]|\.\w)/g;
const CODE_SPAN =
  /`([^`\n]+)`|\]\(([^)\s#]+)[^)]*\)|(?<=^|\s)((?:\.\/)?[\w-]+(?:\/[\w.-]+)+\.[a-z]{1,5})(?=[\s,;:]|\.(?:\s|$)|$)/g;
const PATH = /^(?:\.\/)?(?!\.\/)((?:[\w.-]+\/)+(?:[\w.-]*\.[a-z][a-z\d]{0,7})?)(?::\d+)?$/i;
const PLACEHOLDER =
  /(?:^|[/._:-])(?:foo|bar|baz|my|your|x{3}|new|some|example|name|path\/to)(?:$|[/._:-])|\.\.|[a-z](?:Name|Foo)\b|^(?:www\.|[\w-]+\.(?:com|org|io|dev)\/)/i;
/** A rule may name a thing in order to say that it is gone, is only an example, or is yet to be made. */
const DOUBT =
  /\b(?:no|not|never|don't|without|instead|rather|removed?|deleted?|renamed|moved|formerly|used to|old|legacy|deprecated|e\.g|i\.e|example|such as|like|if|creates?|created|add|new|generate[sd]?|writes?|written|outputs?|install(?:s|ed)?|scaffold)\b|[不没无勿]|例如|比如|示例|创建|新建|生成|已删除|如果/i;

/** Every path in a text, for telling which part of a repository it is about. */
export function pathsIn(text: string): string[] {
  return [...new Set(text.match(/(?:[\w.@-]{1,80}\/){1,20}[\w.-]{0,80}/g) ?? [])];
}

export function referencesIn(rule: string): Reference[] {
  if (rule.includes(KEEP_COMMENT) || !/\/| run /.test(rule)) return [];
  return rule
    .split(/(?<!\be\.g\.|\bi\.e\.)(?<=[.!;])\s+|[。；]/)
    .filter((sentence) => !DOUBT.test(sentence.replace(CODE_SPAN, "")))
    .flatMap((sentence): Reference[] => {
      const scripts = [...sentence.matchAll(SCRIPT)].map(([, name]) => ({ kind: "script", name: name! }) as const);
      const words = [...sentence.matchAll(CODE_SPAN)].flatMap(([, code, link, bare]) =>
        (code ?? link ?? bare!).split(" "),
      );
      return [
        ...scripts,
        ...words.flatMap((word) => PATH.exec(word)?.[1] ?? []).map((name) => ({ kind: "path", name }) as const),
      ];
    })
    .filter(({ name }) => !PLACEHOLDER.test(name));
}
