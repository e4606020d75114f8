// A real VS Code with the packaged extension installed, driven as a user would.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { downloadAndUnzipVSCode, runVSCodeCommand } from "@vscode/test-electron";
import { _electron, type FrameLocator, type Locator, type Page } from "playwright-core";
import { launchBrowser } from "./browser";
import { findCodeServer, startCodeServer, type ServeOptions } from "./code-server";
import { createProfile, installFlags, type Profile } from "./profile";

const VIEWPORT = { width: 1200, height: 760 };

export class Window {
  readonly sidebar: FrameLocator;

  constructor(
    readonly page: Page,
    readonly close: () => Promise<void>,
  ) {
    this.sidebar = this.webview(0);
  }

  /** In the order in which they were opened. */
  webview(index: number): FrameLocator {
    return this.page.locator("iframe.webview.ready").nth(index).contentFrame().frameLocator("#active-frame");
  }

  /** Kept in .cache/screenshots, to be looked at. */
  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: `.cache/screenshots/${name}.png` });
  }

  async pickFile(path: string): Promise<void> {
    await this.choice("..").waitFor();
    await this.page.locator(".quick-input-box input").fill(path);
    await this.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: basename(path) }).waitFor();
    await this.page.keyboard.press("Enter");
  }

  async useTheme(name: string): Promise<void> {
    await this.command("Preferences: Color Theme");
    await this.page.locator('.quick-input-box input[placeholder*="Color Theme"]').fill(name);
    await this.pick(name);
  }

  async command(title: string): Promise<void> {
    await this.page.mouse.move(0, 0);
    // A key pressed inside a webview reaches the workbench late, or not at all.
    await this.page.locator(".part.statusbar").click({ position: { x: VIEWPORT.width / 2, y: 10 } });
    // A palette that opens before the extensions have loaded does not list their commands.
    for (let tries = 1; ; tries++) {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${title}`);
      const isListed = await this.choice(title)
        .waitFor({ timeout: 5000 })
        .then(
          () => true,
          () => false,
        );
      if (isListed || tries === 6) return this.pick(title);
      await this.page.keyboard.press("Escape");
    }
  }

  choice(text: string | RegExp): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
  }

  async pick(text: string | RegExp): Promise<void> {
    await this.choice(text).click();
  }

  async answer(prompt: string, text: string): Promise<void> {
    await this.page.locator(".quick-input-widget", { hasText: prompt }).locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async dialog(text: string | RegExp, button: string): Promise<void> {
    await this.page
      .locator(".monaco-dialog-box", { hasText: text })
      .getByRole("button", { name: button, exact: true })
      .click();
  }

  /** Answers the question that the sidebar holds. */
  async reply(text: string | RegExp, button: string): Promise<void> {
    await this.sidebar.getByRole("dialog").filter({ hasText: text }).getByRole("button", { name: button }).click();
  }

  async showSidebar(): Promise<void> {
    await this.command("View: Show ACE Playbook");
    await this.sidebar.locator("main, .empty, .question").first().waitFor();
  }

  async resizeSidebar(width: number): Promise<void> {
    const { x, y, width: present } = (await this.page.locator(".part.sidebar").boundingBox())!;
    await this.page.mouse.move(x + present, y + 20);
    await this.page.mouse.down();
    await this.page.mouse.move(x + width, y + 20, { steps: 2 });
    await this.page.mouse.up();
  }

  /** `between` runs after the first click, as the page may change before a hand makes the second. */
  async doubleClick(target: Locator, between: () => Promise<unknown>): Promise<void> {
    await target.click();
    await between();
    await this.page.mouse.down({ clickCount: 2 });
    await this.page.mouse.up({ clickCount: 2 });
  }

  line(text: string): Locator {
    return this.page.locator(".editor-instance .view-line", { hasText: text }).first();
  }

  /** The texts drawn in the editor that hold `part`. */
  async decorations(part: string): Promise<string[]> {
    const script = `[...document.querySelectorAll('.view-line span[class*="TextEditorDecorationType"]')].map((span) => getComputedStyle(span, "::after").content.slice(1, -1))`;
    return (await this.page.evaluate<string[]>(script)).filter((text) => text.includes(part)).sort();
  }

  async hover(text: string): Promise<Locator> {
    await this.page.mouse.move(0, 0);
    await this.line(text).hover({ position: { x: 30, y: 8 } });
    const hover = this.page.locator(".monaco-hover:not(.hidden)", { has: this.page.locator(".hover-row") }).first();
    await hover.waitFor();
    return hover;
  }
}

export interface Workbench {
  profile: Profile;
  open(folder: string, file?: string): Promise<Window>;
  close(): Promise<void>;
}

export async function startWorkbench(
  options: Pick<ServeOptions, "env" | "trustPrompts" | "extensions"> = {},
): Promise<Workbench> {
  const scratch = mkdtempSync(join(tmpdir(), "ace-"));
  const profile = createProfile(scratch);
  profile.configure({});
  const extensions = [resolve("ace-playbook.vsix"), ...(options.extensions ?? [])];
  const launcher = findCodeServer();
  const removeScratch = (): void => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });

  if (!launcher) {
    await runVSCodeCommand([...profile.flags, ...installFlags(extensions)]);
    const executablePath = await downloadAndUnzipVSCode();
    const { PATH = "", DISPLAY = "", XAUTHORITY = "", SystemRoot = "" } = process.env;
    const env = {
      PATH,
      DISPLAY,
      XAUTHORITY,
      SystemRoot,
      HOME: profile.home,
      USERPROFILE: profile.home,
      ...options.env,
    };
    async function open(folder: string, file?: string): Promise<Window> {
      const args = [
        ...profile.flags,
        "--use-inmemory-secretstorage",
        ...(options.trustPrompts ? [] : ["--disable-workspace-trust"]),
        folder,
      ];
      const app = await _electron.launch({ executablePath, env, args: file ? [...args, join(folder, file)] : args });
      return ready(new Window(await app.firstWindow(), () => app.close()), file);
    }
    return { profile, open, close: () => Promise.resolve(removeScratch()) };
  }

  const [server, browser] = await Promise.all([
    startCodeServer(launcher, profile, { ...options, extensions }),
    launchBrowser(),
  ]);
  const context = await browser.newContext({ viewport: VIEWPORT });
  return {
    profile,
    async open(folder, file) {
      const page = await context.newPage();
      await page.goto(server.urlOf(folder, file ? { openFile: join(folder, file) } : {}));
      return ready(new Window(page, () => page.close()), file);
    },
    async close() {
      await browser.close();
      server.stop();
      removeScratch();
    },
  };
}

async function ready(window: Window, file?: string): Promise<Window> {
  await window.page.locator('.activitybar a.action-label[aria-label^="ACE Playbook"]').waitFor({ timeout: 90_000 });
  if (file) await window.page.locator(".editor-instance .view-line").first().waitFor();
  return window;
}
