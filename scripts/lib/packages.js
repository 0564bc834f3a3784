import { existsSync, readFileSync } from "node:fs";

import { projectPath } from "./paths.js";
import { run, say } from "./programs.js";

/** @param {string} file an npm lock file */
function lockedPackages(file) {
  if (!existsSync(file)) return {};
  /** @type {unknown} */
  const lock = JSON.parse(readFileSync(file, "utf8"));
  return /** @type {{packages: Record<string, {version?: string, optional?: boolean}>}} */ (lock)
    .packages;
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
 * Runs a command from one of the npm packages.
 * @param {string} command
 * @param {string[]} args
 */
export async function runPackage(command, args) {
  await providePackages();
  await run(projectPath("node_modules/.bin", command), args);
}
