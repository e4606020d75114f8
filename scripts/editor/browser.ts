import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium, type Browser } from "playwright-core";
import which from "which";

const NAMES = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

const findChromium = (): string | undefined =>
  [...NAMES.map((name) => which.sync(name, { nothrow: true }) ?? ""), chromium.executablePath()].find((path) =>
    existsSync(path),
  );

export function launchBrowser(): Promise<Browser> {
  if (!findChromium()) {
    const canUseApt = process.getuid?.() === 0 && existsSync("/etc/debian_version");
    const install = canUseApt
      ? "apt-get update -qq && apt-get install -y -qq chromium"
      : "npx playwright-core install chromium";
    execSync(install, { stdio: "inherit" });
  }
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
}
