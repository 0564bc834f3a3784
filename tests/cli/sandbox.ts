import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { test as plainTest } from "vitest";

import { Folder } from "../support/folder.ts";
import { projectPath } from "../support/paths.ts";

export const trellisProgram = projectPath("build/native/trellis");

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** A temporary folder in which the `trellis` program runs. */
export class Sandbox extends Folder {
  /** Runs the program to its end, however that turns out. */
  run(args: string[], input: string | Uint8Array = ""): Outcome {
    const { status, stdout, stderr, error } = spawnSync(trellisProgram, args, {
      cwd: this.root,
      input,
      encoding: "utf8",
      maxBuffer: 1 << 30,
    });
    // A program that ends before it has read its input breaks the pipe, which is no failure to run.
    if (error && status === null) throw error;
    return { status, stdout, stderr };
  }

  /** Returns the standard output of a run that must succeed. */
  succeed(args: string[], input?: string | Uint8Array): string {
    const { status, stdout, stderr } = this.run(args, input);
    if (status !== 0) throw new Error(`trellis ${args.join(" ")} failed:\n${stderr}`);
    return stdout;
  }

  /** Returns the standard error of a run that must fail, and not by a crash. */
  fail(args: string[], input?: string | Uint8Array): string {
    const { status, stderr } = this.run(args, input);
    if (status === 0) throw new Error(`trellis ${args.join(" ")} should have failed`);
    if (status === null) throw new Error(`trellis ${args.join(" ")} crashed:\n${stderr}`);
    return stderr;
  }

  /** Starts the program, for tests of pipes and signals. */
  start(args: string[]): ChildProcessWithoutNullStreams {
    return spawn(trellisProgram, args, { cwd: this.root });
  }
}

/** Vitest's `test`, with a new sandbox for each: `test("...", ({ sandbox }) => ...)`. */
export const test = plainTest.extend<{ sandbox: Sandbox }>({
  // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
  sandbox: async ({}, use) => {
    const sandbox = new Sandbox();
    await use(sandbox);
    sandbox.remove();
  },
});
