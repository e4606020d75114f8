// What a file held at a moment in the past, as far as git can tell.
import { memoised } from "../base/recent";
import { git } from "./git";

export interface FileHistory {
  /** On `branch` if it still exists, and otherwise on the one that is checked out. Empty if the file was not there. */
  textAt(time: string, branch?: string): Promise<string>;
}

/** `name` is the file's path from `root`. */
export function fileHistory(root: string, name: string): FileHistory {
  const ask = (args: string[]): Promise<string> => git(root, args).catch(() => "");
  const refs = memoised(async () => new Set((await ask(["for-each-ref", "--format=%(refname)"])).split("\n")));
  const textIn = memoised((commit) => ask(["show", `${commit}:./${name}`]));
  // A change counts from when it reached the branch, so merges stand for the commits that they brought.
  const changesOn = memoised(async (ref) =>
    (await ask(["log", "--first-parent", "--format=%ct %H", ref, "--", `:(literal)${name}`]))
      .split("\n")
      .filter(Boolean)
      .map((line) => line.split(" ") as [string, string]),
  );
  return {
    async textAt(time, branch) {
      const known = await refs("");
      const ref = [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`].find((ref) => branch && known.has(ref));
      const change = (await changesOn(ref ?? "HEAD")).find(([seconds]) => Number(seconds) * 1000 <= Date.parse(time));
      return change ? textIn(change[1]) : "";
    },
  };
}
