// Starts a VS Code and runs suite.ts inside it.
import { resolve } from "node:path";
import { runTests } from "@vscode/test-electron";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../../scripts/editor/browser";
import { findCodeServer, startCodeServer } from "../../scripts/editor/code-server";
import { createProfile } from "../../scripts/editor/profile";
import { folder } from "../support/folder";

const paths = { extensionDevelopmentPath: resolve("."), extensionTestsPath: resolve(".cache/suite.js") };

async function underCodeServer(launcher, profile, workspace) {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const server = await startCodeServer(launcher, profile, {});
  onTestFinished(server.stop);
  const page = await browser.newPage();
  const log = [];
  let exit;
  const exited = new Promise((resolve) => (exit = resolve));
  await page.exposeFunction("codeAutomationLog", (type, args) => type === "error" && log.push(args.join(" ")));
  await page.exposeFunction("codeAutomationExit", exit);
  await page.goto(server.urlOf(workspace, paths));
  return { code: await exited, log: log.join("\n") };
}

test("the in-editor suite passes", { timeout: 900_000 }, async () => {
  await build({
    entryPoints: ["test/editor/suite.ts"],
    outfile: paths.extensionTestsPath,
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    external: ["vscode", "mocha"],
  });
  const { root } = folder({ "CLAUDE.md": "\uFEFF# Own\r\n\r\nTrailing spaces stay.   \r\n" });
  const profile = createProfile(folder().root);
  profile.configure({ "files.trimTrailingWhitespace": true });
  const launcher = findCodeServer();
  const { code, log } = launcher
    ? await underCodeServer(launcher, profile, root)
    : {
        code: await runTests({
          ...paths,
          launchArgs: [root, ...profile.flags, "--disable-workspace-trust"],
          extensionTestsEnv: { HOME: profile.home, USERPROFILE: profile.home },
        }),
      };
  expect(code, log).toBe(0);
});
