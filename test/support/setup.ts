import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeEach, vi } from "vitest";

// The product reads agents' files in the home folder, so no test may see the real one.
const home = mkdtempSync(join(tmpdir(), "ace-home-"));
beforeEach(() => {
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  for (const name of ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "APPDATA"]) vi.stubEnv(name, "");
});
afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true, force: true });
});

fc.configureGlobal({
  seed: Number(process.env.PROPERTY_SEED ?? 20270102),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 300),
});
