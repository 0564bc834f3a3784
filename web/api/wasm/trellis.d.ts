interface Stream {
  /** Node's own descriptor. */
  nfd: number;
  tty: boolean;
  seekable: boolean;
}

interface Runtime {
  ENV: Record<string, string>;
  FS: {
    getStream(descriptor: number): Stream;
    open: (path: string, flags: number, mode: number) => Stream;
  };
}

/** Runs the command-line program on the process's arguments, and sets its exit code. */
export default function start(module: {
  preRun: ((runtime: Runtime) => void)[];
  deferStopSignals(): void;
  stopSignal(): number;
  onRuntimeInitialized(this: Runtime): void;
}): Promise<unknown>;
