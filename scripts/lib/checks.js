// The formatters and linters, on the whole project or on some of its files and folders.
import { readdirSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";

import { runPackage } from "./packages.js";
import { projectPath } from "./paths.js";
import { run } from "./programs.js";
import { runMypy } from "./python.js";
import { tidy } from "./tidy.js";
import { provideTool } from "./tools.js";

const generated = /^(build|dist|data|node_modules|\.git)$|^web\/api\/wasm\/.*\.js$/;

/**
 * The files at or under a path, relative to the project.
 * @param {string} path
 * @returns {string[]}
 */
function filesUnder(path) {
  const name = relative(projectPath(), projectPath(path)).replaceAll(sep, "/");
  if (generated.test(name)) return [];
  if (!statSync(projectPath(name)).isDirectory()) return [name];
  return readdirSync(projectPath(name)).flatMap((entry) => filesUnder(join(name, entry)));
}

/** @param {string[]} paths none stands for the whole project */
function sourcesIn(paths) {
  const files = (paths.length > 0 ? paths : ["."]).flatMap(filesUnder);
  return {
    cpp: files.filter((file) => /\.[ch]pp$/.test(file)),
    python: files.filter((file) => /\.(pyi?|ipynb)$/.test(file)),
    scripts: files.filter((file) => /\.m?[jt]s$/.test(file)),
    web: files.filter((file) => /\.(m?[jt]s|css|html)$/.test(file)),
  };
}

/**
 * The steps that check the code, by name.
 * @param {string[]} paths
 */
export function lintSteps(paths = []) {
  const { cpp, python, scripts, web } = sourcesIn(paths);
  /** @type {Record<string, () => Promise<void>>} */
  const steps = {};
  if (web.length > 0) steps.Prettier = () => runPackage("prettier", ["--check", ...web]);
  if (scripts.length > 0) {
    steps.TypeScript = () => runPackage("tsc", []);
    steps.ESLint = () => runPackage("eslint", ["--max-warnings=0", ...scripts]);
  }
  if (python.length > 0) {
    steps.Ruff = async () => {
      const ruff = await provideTool("ruff");
      await run(ruff, ["check", ...python]);
      await run(ruff, ["format", "--check", ...python]);
    };
  }
  if (python.some((file) => file.startsWith("core/python/"))) steps.mypy = runMypy;
  if (cpp.length > 0) {
    steps["clang-format"] = async () => {
      await run(await provideTool("clang-format"), ["--dry-run", "--Werror", ...cpp]);
    };
    steps["clang-tidy"] = () => tidy(cpp);
  }
  return steps;
}

/** @param {string[]} paths */
export async function format(paths) {
  const { cpp, python, web } = sourcesIn(paths);
  if (cpp.length > 0) await run(await provideTool("clang-format"), ["-i", ...cpp]);
  if (python.length > 0) await run(await provideTool("ruff"), ["format", "--quiet", ...python]);
  if (web.length > 0) await runPackage("prettier", ["--write", "--log-level=warn", ...web]);
}
