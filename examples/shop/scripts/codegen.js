const { writeFileSync } = require("node:fs");

const lines = Object.entries(require("../schema/settings.json")).map(([name, value]) => `exports.${name} = ${JSON.stringify(value)};\n`);
writeFileSync(`${__dirname}/../generated/settings.js`, lines.join(""));
