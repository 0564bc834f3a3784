import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// `*.slow.test.ts` files train on whole corpora or run peers: `npm run test:slow` takes those.
const slowTests = "tests/**/*.slow.test.ts";
// These need a build for another machine, which `npm run test:ports` makes.
const portTests = "tests/ports/*.test.ts";

const common = {
  setupFiles: ["tests/support/setup.ts"],
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

export default defineConfig({
  test: {
    // Vitest would leave a core free, which on a small machine is half of them.
    maxWorkers: Math.min(availableParallelism(), 8),
    projects: [
      {
        test: {
          ...common,
          name: "quick",
          include: ["tests/**/*.test.ts"],
          exclude: [slowTests, portTests],
        },
      },
      {
        test: {
          ...common,
          name: "slow",
          include: [slowTests],
          testTimeout: 1_800_000,
          fileParallelism: false,
        },
      },
      { test: { ...common, name: "ports", include: [portTests], testTimeout: 600_000 } },
    ],
  },
});
