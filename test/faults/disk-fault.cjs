// Loaded before the command line. At the FAULT_AT-th change to the workspace it writes half, and then is killed or, with
// FAULT=full, finds the disk full from there on. Without FAULT_AT it prints how many changes there were.
const fs = require("node:fs");

const [at, isFull] = [Number(process.env.FAULT_AT), process.env.FAULT === "full"];
const { appendFileSync, writeFileSync } = fs;
let changes = 0;

function intercept(owner, name, writeHalf) {
  const original = owner[name];
  owner[name] = function (target, ...rest) {
    const isOurs =
      typeof target === "number" ? target > 2 && name !== "write" : !String(target).startsWith(process.env.TMPDIR);
    if (!isOurs || !(++changes >= at) || (isFull && !writeHalf)) return original.call(this, target, ...rest);
    if (changes === at && typeof rest[0] === "string") writeHalf?.(target, rest[0].slice(0, rest[0].length >> 1));
    if (!isFull) process.kill(process.pid, "SIGKILL");
    const error = Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
    if (owner === fs.promises) return Promise.reject(error);
    throw error;
  };
}

intercept(fs, "appendFileSync", appendFileSync);
intercept(fs.promises, "appendFile", appendFileSync);
intercept(fs.promises, "writeFile", writeFileSync);
for (const name of ["rename", "rmdir", "fsync"]) intercept(fs, name);
process.on("exit", () => at || console.error(`changes=${changes}`));
