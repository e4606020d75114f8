// Installs the locked dependencies if they are missing or out of date. Plain JavaScript, since it runs before them.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const packagesIn = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {});

const isInstalled = ([folder, { version, optional }]) =>
  !folder ||
  optional ||
  (existsSync(`${folder}/package.json`) &&
    JSON.parse(readFileSync(`${folder}/package.json`, "utf8")).version === version);

if (!Object.entries(packagesIn("package-lock.json")).every(isInstalled)) {
  // A global install from a git URL passes its own settings down to this one.
  execSync("npm ci --include=dev --ignore-scripts --global=false --location=project --dry-run=false --prefix .", {
    stdio: ["ignore", 2, 2],
  });
}
