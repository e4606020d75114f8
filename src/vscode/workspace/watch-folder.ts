// Watches a folder that may not exist yet. VS Code's watcher misses a file for good when the folders above it are made
// at once, and `files.watcherExclude` can blind it.
import { watch, type FSWatcher } from "node:fs";
import { basename, dirname } from "node:path";
import { isInside } from "../../base/paths";
import { isMissing } from "../../base/text-file";

interface Listener {
  /** `name` is the entry that changed. It is left out when the folder itself came or went. */
  onChange(name?: string): void;
  onError(error: unknown): void;
}

/** From the top down, starting at the nearest folder that also holds `root`, and so exists. */
function foldersDownTo(folder: string, root: string): string[] {
  const isTop = isInside(folder, root) || dirname(folder) === folder;
  return isTop ? [folder] : [...foldersDownTo(dirname(folder), root), folder];
}

/** Each folder on the way is watched for the next. A watch begins before the next is tried, so none can slip between. */
export function watchFolder(folder: string, root: string, listener: Listener): { dispose(): void } {
  const folders = foldersDownTo(folder, root);
  const watchers: FSWatcher[] = [];
  const stopFrom = (depth: number): void => watchers.splice(depth).forEach((watcher) => watcher.close());

  function watchFrom(depth: number): void {
    stopFrom(depth);
    const [current, next] = [folders[depth]!, folders[depth + 1]];
    function onEvent(event: string, name: string | null): void {
      if (next === undefined) return listener.onChange(name ?? undefined);
      if (event !== "rename" || (name !== null && name !== basename(next))) return;
      watchFrom(depth + 1);
      listener.onChange();
    }
    try {
      watchers.push(watch(current, { persistent: false }, onEvent).on("error", (error) => listener.onError(error)));
    } catch (error) {
      return isMissing(error) ? undefined : listener.onError(error);
    }
    if (next !== undefined) watchFrom(depth + 1);
  }

  watchFrom(0);
  return { dispose: () => stopFrom(0) };
}
