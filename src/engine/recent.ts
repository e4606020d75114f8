/** Keeps the results for the last few texts. One large text is often asked about many times in a row. */
export function withRecent<T>(count: number, compute: (text: string) => T): (text: string) => T {
  let recent: { text: string; result: T }[] = [];
  return (text) => {
    const entry = recent.find((known) => known.text === text) ?? { text, result: compute(text) };
    recent = [entry, ...recent.filter((other) => other !== entry)].slice(0, count);
    return entry.result;
  };
}
