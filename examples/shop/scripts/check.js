// Builds the settings as a release does. With NAME and VALUE, it also checks that setting.
const assert = require("node:assert");

require("./codegen");
const [name, value] = process.argv.slice(2);
const settings = require("../generated/settings");
if (name) assert.equal(settings[name], value, `After codegen, ${name} is ${settings[name]}`);
