// Which row of a list is selected, as rows come, go and are decided on.
import { useState } from "preact/hooks";

/** Gives the selected index, or -1, and a way to set it. A busy row is passed over. */
export function useSelection(keys: string[], isBusy: (key: string) => boolean): [number, (index: number) => void] {
  // The order that the user last saw says which row is next, whatever has arrived or moved since.
  const [seen, setSeen] = useState<{ keys: string[]; index: number }>();
  const select = (index: number): void => setSeen({ keys, index });
  if (!seen) return [-1, select];
  const open = new Map(keys.flatMap((key, index) => (isBusy(key) ? [] : [[key, index] as const])));
  const isOpen = (key: string): boolean => open.has(key);
  const key = seen.keys.slice(seen.index).find(isOpen) ?? seen.keys.slice(0, seen.index).findLast(isOpen);
  return [key === undefined ? -1 : open.get(key)!, select];
}
