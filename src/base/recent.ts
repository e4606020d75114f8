/** Keeps the results for the last few texts. One large text is often asked about many times in a row. */
export function withRecent<T>(count: number, compute: (text: string) => T): (text: string) => T {
  let recent: { text: string; result: T }[] = [];
  return (text) => {
    const entry = recent.find((known) => known.text === text) ?? { text, result: compute(text) };
    recent = [entry, ...recent.filter((other) => other !== entry)].slice(0, count);
    return entry.result;
  };
}

/** Keeps the result for as long as its object lives. The object must not change. */
export function onceForEach<Subject extends object, T>(compute: (subject: Subject) => T): (subject: Subject) => T {
  const known = new WeakMap<Subject, T>();
  return (subject) => {
    if (!known.has(subject)) known.set(subject, compute(subject));
    return known.get(subject)!;
  };
}

/** Keeps the result for each name, for as long as the function lives. */
export function memoised<T>(compute: (name: string) => T): (name: string) => T {
  const known = new Map<string, T>();
  return (name) => {
    if (!known.has(name)) known.set(name, compute(name));
    return known.get(name)!;
  };
}
