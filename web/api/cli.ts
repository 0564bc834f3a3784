#!/usr/bin/env node
// The package's `trellis` command: the native program's own code, compiled to WebAssembly.
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";

import start from "./wasm/trellis.js";

await start({
  preRun: [
    ({ ENV }) => {
      Object.assign(
        ENV,
        { TRELLIS_HOME: fileURLToPath(new URL("..", import.meta.url)) },
        process.env,
      );
    },
  ],
  // Emscripten takes every standard stream for a terminal.
  onRuntimeInitialized() {
    for (const descriptor of [0, 1, 2]) this.FS.getStream(descriptor).tty = isatty(descriptor);
  },
});
