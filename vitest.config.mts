import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/editor/**"],
          setupFiles: "test/support/setup.ts",
          testTimeout: 60_000,
        },
      },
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
