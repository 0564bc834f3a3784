import { defineConfig } from "vitest/config";

// `*.slow.test.ts` files train on whole corpora or run peers: `npm run test:slow` takes those.
const slowTests = "tests/**/*.slow.test.ts";

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "quick",
          include: ["tests/**/*.test.ts"],
          exclude: [slowTests],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      { test: { name: "slow", include: [slowTests], testTimeout: 1_800_000 } },
    ],
  },
});
