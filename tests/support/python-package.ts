import { execFileSync } from "node:child_process";

import { toolsPython } from "../../scripts/lib/python.js";
import { projectPath } from "./paths.ts";

/** Runs Python in `folder`, with the clone's package at hand, and gives what it prints. */
export function runPython(args: string[], folder: string, variables = {}): string {
  const env = { ...process.env, PYTHONPATH: projectPath("core/python"), ...variables };
  return execFileSync(toolsPython, args, { cwd: folder, env, encoding: "utf8" });
}
