// Numbers and lists, as the sidebar, the editor and the command line write them.

/** `toLocaleString` takes tens of milliseconds on its first use. */
export const grouped = (count: number): string => String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");

export const plural = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export function compact(count: number): string {
  if (count < 1000) return String(count);
  return count < 999_950 ? `${Number((count / 1e3).toFixed(1))}k` : `${Number((count / 1e6).toFixed(2))}M`;
}

export const duration = (seconds: number): string =>
  seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;

export const someOf = (names: string[]): string =>
  names.slice(0, 4).join(", ") + (names.length > 4 ? ` and ${names.length - 4} more` : "");
