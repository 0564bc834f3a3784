import { execFileSync, spawnSync } from "node:child_process";
import type { TestContext } from "vitest";

import { projectPath } from "./paths.ts";

const python = process.env.TRELLIS_PYTHON ?? "python3";

/**
 * A function that runs a script under tests/ in `folder`, and gives the JSON that it prints. The
 * test is skipped unless Python (python3, or the one that TRELLIS_PYTHON names) has the modules.
 */
export function pythonWith(skip: TestContext["skip"], modules: string, folder: string) {
  if (spawnSync(python, ["-c", `import ${modules}`]).status !== 0) {
    skip(`${python} lacks ${modules}: install that, or set TRELLIS_PYTHON`);
  }
  return (script: string, ...args: string[]): unknown =>
    JSON.parse(
      execFileSync(python, [projectPath("tests", script), ...args], {
        cwd: folder,
        encoding: "utf8",
        maxBuffer: 1 << 30,
      }),
    );
}
