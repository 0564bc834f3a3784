import { existsSync, readFileSync } from "node:fs";

import { projectPath } from "./paths.js";
import { run, say } from "./programs.js";

/** @typedef {{version?: string, optional?: boolean, bin?: Record<string, string>}} Locked */

/** @param {string} file an npm lock file */
function lockedPackages(file) {
  if (!existsSync(file)) return {};
  /** @type {unknown} */
  const lock = JSON.parse(readFileSync(file, "utf8"));
  return /** @type {{packages: Record<string, Locked>}} */ (lock).packages;
}

/** Installs the npm packages of the lock file, unless they are there. */
export async function providePackages() {
  const installed = lockedPackages(projectPath("node_modules/.package-lock.json"));
  const isComplete = Object.entries(lockedPackages(projectPath("package-lock.json"))).every(
    ([path, { version, optional }]) =>
      path === "" || optional === true || installed[path]?.version === version,
  );
  if (isComplete) return;
  say("Installing the npm packages into node_modules");
  await run("npm", ["ci", "--include=dev", "--ignore-scripts"]);
}

/**
 * Runs a command from one of the npm packages, by its script: on Windows, what is in
 * node_modules/.bin needs a shell.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [variables] added to its environment
 */
export async function runPackage(command, args, variables) {
  await providePackages();
  const [script] = Object.entries(lockedPackages(projectPath("package-lock.json"))).flatMap(
    ([path, { bin }]) => (bin?.[command] ? projectPath(path, bin[command]) : []),
  );
  if (script === undefined) throw new Error(`No npm package has the command ${command}`);
  await run(process.execPath, [script, ...args], variables).catch(() => {
    throw new Error(`${command} failed`);
  });
}
