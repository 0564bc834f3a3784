import { AsyncLocalStorage } from "node:async_hooks";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { basename, delimiter, join } from "node:path";

import { projectPath } from "./paths.js";

export const isWindows = process.platform === "win32";

/** @type {AsyncLocalStorage<Buffer[]>} */
const heldOutput = new AsyncLocalStorage();

/** @param {string} message */
export function say(message) {
  const held = heldOutput.getStore();
  if (held) held.push(Buffer.from(`\n== ${message}\n`));
  else console.error(`\n== ${message}`);
}

/**
 * Shows all that `work` says and its programs print in one piece, when it ends.
 * @param {() => Promise<void>} work
 */
export async function holdingOutput(work) {
  /** @type {Buffer[]} */
  const held = [];
  try {
    await heldOutput.run(held, work);
  } finally {
    console.error(Buffer.concat(held).toString());
  }
}

/** @param {string} path */
function isFile(path) {
  try {
    return statSync(path).isFile();
  } catch {
    return false; // A PATH often names folders that cannot be read.
  }
}

/**
 * The path of the first of these programs that is in one of the folders.
 * @param {string[]} folders
 * @param {string[]} names
 */
export function findProgramIn(folders, ...names) {
  const endings = isWindows ? [".exe", ".cmd", ".bat"] : [""];
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .flatMap((path) => endings.map((ending) => path + ending))
    .find(isFile);
}

/**
 * The path of the first of these programs that is on PATH.
 * @param {string[]} names
 */
export function findProgram(...names) {
  return findProgramIn((process.env.PATH ?? "").split(delimiter).filter(Boolean), ...names);
}

/**
 * The path of a program in a conda prefix or a Python environment, if it is there.
 * @param {string} prefix
 * @param {string} name
 */
export function findInstalled(prefix, name) {
  const folders = isWindows ? ["Library/bin", "Scripts", "bin", "."] : ["bin"];
  return findProgramIn(
    folders.map((folder) => join(prefix, folder)),
    name,
  );
}

/**
 * What `spawn` needs to start a program in the project's folder.
 * @param {string} program a name or a path, with or without its ending on Windows
 * @param {string[]} args
 * @param {Record<string, string>} variables
 */
function commandFor(program, args, variables) {
  const options = { cwd: projectPath(), env: { ...process.env, ...variables } };
  const found = basename(program) === program ? findProgram(program) : findProgramIn([""], program);
  const path = found ?? program;
  if (!isWindows || !/\.(bat|cmd)$/i.test(path)) return { path, args, options };
  // Only the shell can start a batch file, such as npm or conda.
  const line = [path, ...args].map((word) => `"${word}"`).join(" ");
  return { path: line, args: [], options: { ...options, shell: true } };
}

/**
 * Runs a program in the project's folder, showing its output. Throws if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [variables] added to its environment
 */
export async function run(program, args, variables = {}) {
  const command = commandFor(program, args, variables);
  const held = heldOutput.getStore();
  /** @type {import("node:child_process").StdioOptions} */
  const stdio = held ? ["ignore", "pipe", "pipe"] : "inherit";
  const child = spawn(command.path, command.args, { ...command.options, stdio });
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on("data", (/** @type {Buffer} */ piece) => held?.push(piece));
  }
  await once(child, "close").catch((/** @type {unknown} */ cause) => {
    throw new Error(
      `${basename(program)} cannot be started. Is it installed? (${messageOf(cause)})`,
    );
  });
  if (child.exitCode !== 0) throw new Error(`${basename(program)} failed`);
}

/**
 * What a program prints, or "" if it cannot be run.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [variables] added to its environment
 */
export function outputOf(program, args, variables = {}) {
  const command = commandFor(program, args, variables);
  const { status, stdout } = spawnSync(command.path, command.args, command.options);
  return status === 0 ? stdout.toString().trim() : "";
}

/**
 * The first Python on PATH that passes a test. Windows has a `python3` that is none.
 * @param {string} test a program that prints True or False
 */
export function findPython(test) {
  return ["python3", "python", "py"]
    .map((name) => findProgram(name))
    .find((path) => path !== undefined && outputOf(path, ["-c", test]) === "True");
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

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
