// Where an agent keeps its own files on this machine.
import { readdir, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { AgentProfile } from "./profile";

type Home = NonNullable<AgentProfile["home"]>;

/** The one that the agent would use if it were started from here. */
export const currentHome = ({ folder, variable }: Home): string =>
  (variable && process.env[variable]) || join(homedir(), folder);

/** People keep a second account beside the first, such as `~/.claude-work`, and name it only when they start the agent. */
export async function everyHome(home: Home): Promise<string[]> {
  const { folder } = home;
  const beside = (await readdir(homedir()).catch(() => [])).filter(
    (name) => name.startsWith(folder) && /^(?:$|[-_\d])/.test(name.slice(folder.length)),
  );
  const others = [...beside.sort(), join(".config", folder.slice(1))].map((name) => join(homedir(), name));
  const real = await Promise.all([currentHome(home), ...others].map((path) => realpath(path).catch(() => [])));
  return [...new Set(real.flat())];
}
