import { homedir } from "node:os";
import { join, relative } from "node:path";
import { isInside } from "../../base/paths";

export const shortPath = (path: string): string =>
  isInside(homedir(), path) ? join("~", relative(homedir(), path)) : path;
