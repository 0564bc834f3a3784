import { existsSync } from "node:fs";
import { expect, type TestContext } from "vitest";

import { projectPath } from "./paths.ts";

/**
 * The path of a public corpus file, such as "conll2000/train.txt". Where it has not been
 * downloaded, the calling test is skipped, through its context's `skip`, and says why.
 */
export function corpus(skip: TestContext["skip"], name: string): string {
  const path = projectPath(process.env.TRELLIS_DATA ?? "data", name);
  if (!existsSync(path)) {
    const reason = `${name} is missing: run "npm run data", or set TRELLIS_DATA`;
    process.stderr.write(`Skipped "${expect.getState().currentTestName ?? ""}": ${reason}\n`);
    skip(reason);
  }
  return path;
}
