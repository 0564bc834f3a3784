import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, type TestContext } from "vitest";

import { dataFolder } from "../../scripts/lib/paths.js";

/**
 * The path of a public corpus file, such as "conll2000/train.txt". Where it has not been
 * downloaded, the calling test is skipped, through its context's `skip`, and says why.
 */
export function corpus(skip: TestContext["skip"], name: string): string {
  const path = join(dataFolder(), name);
  if (!existsSync(path)) {
    const reason = `${name} is missing: run "npm run data", or set TRELLIS_DATA`;
    process.stderr.write(`Skipped "${expect.getState().currentTestName ?? ""}": ${reason}\n`);
    skip(reason);
  }
  return path;
}
