/** Marks work that is awaited later, so that an early failure does not count as unhandled. */
export function inBackground<T>(work: Promise<T>): Promise<T> {
  work.catch(() => undefined);
  return work;
}
