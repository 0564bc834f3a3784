interface Runtime {
  ENV: Record<string, string>;
  FS: { getStream(descriptor: number): { tty: boolean } };
}

/** Runs the command-line program on the process's arguments, and sets its exit code. */
export default function start(module: {
  preRun: ((runtime: Runtime) => void)[];
  onRuntimeInitialized(this: Runtime): void;
}): Promise<unknown>;
