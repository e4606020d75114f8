import { afterAll, beforeAll, onTestFinished } from "vitest";
import { aceSettings } from "../../scripts/editor/profile";
import { startWorkbench } from "../../scripts/editor/workbench";

/** One VS Code for a file's tests, with a window for each. */
export function sharedEditor(prepare = () => ({})) {
  let workbench;
  beforeAll(async () => void (workbench = await startWorkbench(await prepare())));
  afterAll(() => workbench?.close());
  return {
    home: () => workbench.profile.home,
    async open(root, file, machineSettings = {}) {
      workbench.profile.configure({ "window.dialogStyle": "custom" }, aceSettings(machineSettings));
      const window = await workbench.open(root, file);
      onTestFinished(async ({ task }) => {
        if (task.result.state === "fail")
          await window.snapshot(`failed-${task.name.replace(/\W+/g, "-").slice(0, 20)}`);
        await window.close();
      });
      return window;
    },
  };
}
