// An editor profile that shares nothing with the user's own.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const QUIET = {
  "telemetry.telemetryLevel": "off",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  "files.autoSave": "off",
  "files.simpleDialog.enable": true,
  "editor.minimap.enabled": false,
  "git.openRepositoryInParentFolders": "never",
  "chat.disableAIFeatures": true,
};

export interface Profile {
  home: string;
  flags: string[];
  /** Replaces the settings. A running editor picks them up. */
  configure(settings: object, machineSettings?: object): void;
}

export function createProfile(folder: string): Profile {
  const [home, data] = [join(folder, "home"), join(folder, "data")];
  mkdirSync(home, { recursive: true });
  function write(scope: string, settings: object): void {
    mkdirSync(join(data, scope), { recursive: true });
    writeFileSync(join(data, scope, "settings.json"), JSON.stringify(settings, null, 2));
  }
  return {
    home,
    flags: ["--user-data-dir", data, "--extensions-dir", join(folder, "extensions")],
    configure(settings, machineSettings = {}) {
      // The desktop reads machine-scoped settings from the first file, and code-server from the second.
      write("User", { ...QUIET, ...settings, ...machineSettings });
      write("Machine", machineSettings);
    },
  };
}

export const aceSettings = (settings: object): object =>
  Object.fromEntries(Object.entries(settings).map(([name, value]) => [`ace.${name}`, value]));

export const installFlags = (extensions: string[]): string[] =>
  extensions.flatMap((vsix) => ["--install-extension", vsix]);
