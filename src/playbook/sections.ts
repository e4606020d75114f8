export const STANDARD_SECTIONS = [
  { title: "STRATEGIES & INSIGHTS", prefix: "str" },
  { title: "FORMULAS & CALCULATIONS", prefix: "calc" },
  { title: "CODE SNIPPETS & TEMPLATES", prefix: "code" },
  { title: "COMMON MISTAKES TO AVOID", prefix: "err" },
  { title: "PROBLEM-SOLVING HEURISTICS", prefix: "prob" },
  { title: "CONTEXT CLUES & INDICATORS", prefix: "ctx" },
  { title: "OTHERS", prefix: "misc" },
] as const;

export const OTHERS = "OTHERS";

/** Equal for two spellings of one section's name. */
export const sectionKey = (title: string): string =>
  title
    .toLowerCase()
    .replaceAll("&", "and")
    .replace(/[\s\-_:#*]+/g, "");

const STANDARD_KEYS = STANDARD_SECTIONS.map(({ title }) => sectionKey(title));

/** A section's place among the standard ones, or -1 for a user's own. */
export const standardIndex = (title: string): number => STANDARD_KEYS.indexOf(sectionKey(title));

export const sectionPrefix = (title: string): string => STANDARD_SECTIONS[standardIndex(title)]?.prefix ?? "misc";

/** The title that a loosely written name means: one of the file's, a standard one, or else `fallback`. */
export function resolveSection(name: string, titlesInFile: readonly string[], fallback?: string): string {
  const key = sectionKey(name);
  return (
    titlesInFile.find((title) => sectionKey(title) === key) ??
    STANDARD_SECTIONS[standardIndex(name)]?.title ??
    (fallback || OTHERS)
  );
}
