import { afterAll, beforeAll, onTestFinished } from "vitest";
import { aceSettings } from "../../scripts/editor/profile";
import { startWorkbench } from "../../scripts/editor/workbench";
import { folder } from "./folder";

/** One VS Code for a file's tests, with a window for each. */
export function sharedEditor(prepare = () => ({})) {
  let workbench;
  beforeAll(async () => void (workbench = await startWorkbench(await prepare())));
  afterAll(() => workbench?.close());
  return {
    home: () => workbench.profile.home,
    /** A script that starts an agent's CLI with these variables and the editor's scratch home. */
    launcherFor(program, variables) {
      const exports = Object.entries(variables).map(([name, value]) => `export ${name}='${value}'\n`);
      return folder().executable("agent", `#!/bin/sh\n${exports.join("")}exec '${program}' "$@"\n`);
    },
    async open(root, file, machineSettings = {}) {
      workbench.profile.configure(
        { "window.dialogStyle": "custom", "security.workspace.trust.startupPrompt": "never" },
        aceSettings(machineSettings),
      );
      const window = await workbench.open(root, file);
      onTestFinished(async ({ task }) => {
        if (task.result.state === "fail")
          await window.screenshot(`failed-${task.name.replace(/\W+/g, "-").slice(0, 20)}`);
        await window.close();
      });
      return window;
    },
  };
}
