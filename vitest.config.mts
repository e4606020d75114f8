import { defineConfig } from "vitest/config";

const outsideEditor = { setupFiles: "test/support/setup.ts", testTimeout: 60_000 };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{slow,editor}/**"],
          env: { TESTS_ARE_OFFLINE: "1" },
          ...outsideEditor,
        },
      },
      // For a test that installs an agent's CLI, or that takes seconds: crashes, and whole runs of the command line.
      { test: { name: "slow", include: ["test/slow/**/*.test.ts"], ...outsideEditor } },
      {
        test: {
          name: "editor",
          include: ["test/editor/*.test.ts"],
          fileParallelism: false,
          testTimeout: 180_000,
          hookTimeout: 900_000,
          expect: { poll: { timeout: 20_000 } },
        },
      },
    ],
  },
});
