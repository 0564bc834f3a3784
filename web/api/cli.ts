#!/usr/bin/env node
// The package's `trellis` command: the native program's own code, compiled to WebAssembly. It runs
// in a worker, because Node hears a signal only on a main thread that has nothing else to do.
import { fstatSync, rmSync } from "node:fs";
import { constants } from "node:os";
import { basename } from "node:path";
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";

/** What the two threads share, at these indices: see core/cli/files/signals.hpp. */
const [defersStop, stopSignal] = [0, 1];

function supervise(): void {
  const shared = new Int32Array(new SharedArrayBuffer(8));
  const temporaries: string[] = [];
  // The program uses the standard streams' descriptors itself, so Node must leave them alone.
  const streams = { stdout: true, stderr: true, trackUnmanagedFds: false };
  new Worker(new URL(import.meta.url), {
    argv: process.argv.slice(2),
    workerData: shared,
    ...streams,
  })
    .on("message", (path: string) => temporaries.push(path))
    .on("exit", (code) => (process.exitCode = code));
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      const isRepeated = Atomics.exchange(shared, stopSignal, constants.signals[name]) !== 0;
      if (Atomics.load(shared, defersStop) && !(isRepeated && name === "SIGINT")) return;
      for (const path of temporaries) rmSync(path, { force: true });
      process.removeAllListeners(name).kill(process.pid, name);
    });
  }
}

async function runProgram(shared: Int32Array): Promise<void> {
  const { default: start } = await import("./wasm/trellis.js");
  const home = fileURLToPath(new URL("..", import.meta.url));
  await start({
    preRun: [({ ENV }) => Object.assign(ENV, { TRELLIS_HOME: home }, process.env)],
    deferStopSignals: () => Atomics.store(shared, defersStop, 1),
    stopSignal: () => Atomics.load(shared, stopSignal),
    // Emscripten takes every standard stream for a terminal, and every other for a file on disk.
    onRuntimeInitialized() {
      const { FS } = this;
      for (const descriptor of [0, 1, 2]) FS.getStream(descriptor).tty = isatty(descriptor);
      const { open } = FS;
      FS.open = (path, ...rest) => {
        if (basename(path).startsWith(".trellis-")) parentPort!.postMessage(path);
        const stream = open(path, ...rest);
        stream.seekable = fstatSync(stream.nfd).isFile();
        return stream;
      };
    },
  });
}

if (isMainThread) supervise();
else await runProgram(workerData as Int32Array);
