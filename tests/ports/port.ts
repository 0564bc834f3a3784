// The program as built for another machine, in the folder that TRELLIS_PORT names.
import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

import type { Outcome, Sandbox } from "../cli/sandbox.ts";
import { projectPath } from "../support/paths.ts";

export const portFolder = projectPath(process.env.TRELLIS_PORT ?? "build/native");
export const isForWindows = existsSync(join(portFolder, "trellis.exe"));

/** What CMake puts before a program to run it here, such as `wine`. */
export const emulator = readFileSync(join(portFolder, "emulator.txt"), "utf8")
  .split(";")
  .filter(Boolean);

export const portCommand = [
  ...emulator,
  join(portFolder, isForWindows ? "trellis.exe" : "trellis"),
];

export function runPort(
  sandbox: Sandbox,
  args: string[],
  input: string | Uint8Array = "",
  command = portCommand,
): Outcome & { bytes: Buffer } {
  const options = { cwd: sandbox.root, input, maxBuffer: 1 << 30, timeout: 300_000 };
  const { status, stdout, stderr } = spawnSync(
    command[0]!,
    [...command.slice(1), ...args],
    options,
  );
  return { status, stdout: stdout.toString(), stderr: stderr.toString(), bytes: stdout };
}

/** Returns the standard output of a run that must succeed. */
export function outputOfPort(
  sandbox: Sandbox,
  args: string[],
  input?: string | Uint8Array,
): string {
  const { status, stdout, stderr } = runPort(sandbox, args, input);
  if (status !== 0) throw new Error(`trellis ${args.join(" ")} gave ${String(status)}:\n${stderr}`);
  return stdout;
}

export function startPort(sandbox: Sandbox, args: string[]): ChildProcessWithoutNullStreams {
  return spawn(portCommand[0]!, [...portCommand.slice(1), ...args], { cwd: sandbox.root });
}
