// Loaded before the command line, to leave its peak memory in its home. Sampled, since maxRSS counts the parent's too.
const { writeFileSync } = require("node:fs");
const { join } = require("node:path");

let peak = 0;
const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
setInterval(sample, 5).unref();
process.on("exit", () => writeFileSync(join(process.env.HOME, "peak"), String(sample())));
