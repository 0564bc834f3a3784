import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { basename, delimiter, join } from "node:path";

import { projectPath } from "./paths.js";

/** @param {string} message */
export function say(message) {
  console.error(`\n== ${message}`);
}

/**
 * The path of the first of these programs that is on PATH.
 * @param {string[]} names
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/**
 * Runs a program in the project's folder, showing its output. Throws if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [variables] added to its environment
 */
export async function run(program, args, variables = {}) {
  const env = { ...process.env, ...variables };
  const child = spawn(program, args, { cwd: projectPath(), env, stdio: "inherit" });
  await once(child, "close");
  if (child.exitCode !== 0) throw new Error(`${basename(program)} failed`);
}

/**
 * What a program prints, or "" if it cannot be run.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [variables] added to its environment
 */
export function outputOf(program, args, variables = {}) {
  const env = { ...process.env, ...variables };
  const { status, stdout } = spawnSync(program, args, { cwd: projectPath(), env });
  return status === 0 ? stdout.toString().trim() : "";
}

/**
 * The dotted number that a program's `--version` prints, or "0" if there is no such program.
 * @param {string} program
 */
export function versionOf(program) {
  return /\d+(\.\d+)+/.exec(outputOf(program, ["--version"]))?.[0] ?? "0";
}

/**
 * @param {string} version
 * @param {string} least
 */
export function isAtLeast(version, least) {
  return version.localeCompare(least, "en", { numeric: true }) >= 0;
}

/**
 * Runs a script's work, and reports a failure as one line and an exit status.
 * @param {() => Promise<void>} work
 */
export async function main(work) {
  try {
    await work();
  } catch (error) {
    say(messageOf(error));
    process.exitCode = 1;
  }
}

/**
 * Runs every step, even after one has failed, and then throws if any did.
 * @param {Record<string, () => Promise<void>>} steps
 */
export async function runSteps(steps) {
  const failures = [];
  for (const [name, step] of Object.entries(steps)) {
    say(name);
    try {
      await step();
    } catch (error) {
      failures.push(`${name}: ${messageOf(error)}`);
    }
  }
  if (failures.length > 0) throw new Error(`Failed:\n${failures.join("\n")}`);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
