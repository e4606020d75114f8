// Takes the pictures in docs/images, and one in each theme to look at in .cache/screenshots. Run `npm run package` first.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratch } from "./bench/support";
import { aceSettings } from "./editor/profile";
import { startWorkbench } from "./editor/workbench";
import { SIMULATED_MODELS, startSimulator } from "./simulator/server";
import { createWorld, EXAMPLE } from "./simulator/world";

const root = join(scratch(), "help-desk");
cpSync("examples/help-desk", root, { recursive: true });
const simulator = await startSimulator(createWorld(EXAMPLE.seed, EXAMPLE.size), { shortBullets: true, latencyMs: 20 });
const workbench = await startWorkbench();
workbench.profile.configure(
  aceSettings({ evalSteps: 16 }),
  aceSettings({ baseUrl: simulator.url, ...SIMULATED_MODELS }),
);
try {
  const window = await workbench.open(root, "system.md");
  const { sidebar, page } = window;
  await window.command("ACE: Evolve");
  await window.pick("Start");
  await sidebar.getByText("Run finished").waitFor();
  for (let accepted = 0; accepted < 7; accepted++) {
    await sidebar.getByRole("tree").press("Home");
    await page.keyboard.press("a");
    await sleep(500);
  }
  await page.keyboard.press("Enter");
  for (const theme of ["Light High Contrast", "Dark High Contrast", "Light Modern", "Dark Modern"]) {
    await window.useTheme(theme);
    await sleep(1500);
    await window.hover("str-00006");
    await sleep(500);
    await window.screenshot(theme.replaceAll(" ", "-"));
  }
  await page.screenshot({ path: "docs/images/evolve.png" });
  await sidebar.getByTitle("Show Report").click();
  await window.webview(1).getByRole("treeitem").first().click();
  await page.mouse.move(0, 0);
  await sleep(1000);
  await page.screenshot({ path: "docs/images/report.png" });
} finally {
  await workbench.close();
  simulator.close();
}
