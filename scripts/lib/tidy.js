// Runs clang-tidy. Nearly all of its time goes into headers, so the sources of each program are
// joined into one unit, which reads them once.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

import { configure, native } from "./cmake.js";
import { provideEmscripten } from "./emscripten.js";
import { projectPath } from "./paths.js";
import { outputOf, run } from "./programs.js";
import { configurePython } from "./python.js";
import { provideTool } from "./tools.js";

const units = {
  library: "core/trellis/",
  decoders: "tests/bench/decoder_timer.cpp", // A unit can hold only one main().
  bench: "tests/bench/",
  tests: "tests/",
  cli: "core/cli/",
  python: "core/python/",
  wasm: "wasm/",
};

/** These only compile another project's code, or repeat a definition that a unit can hold once. */
const leftOut = ["core/cli/cli11.cpp", "tests/main.cpp"];

/** The include folders and macros of all the native targets. */
async function nativeFlags() {
  await configure(native);
  const commands = readFileSync(projectPath(native.folder, "compile_commands.json"), "utf8");
  /** @type {unknown} */
  const entries = JSON.parse(commands);
  const flags = /** @type {{command: string}[]} */ (entries).flatMap(
    ({ command }) => command.match(/(?<= )(-I|-D|-isystem )("[^"]*"|\S+)/g) ?? [],
  );
  // With this macro, nanobind's headers take the code for nanobind's own.
  const ours = new Set(flags.filter((flag) => flag !== "-DNB_BUILD"));
  // Takes off the shell's quoting: "a b" is a b, and \" is a quote.
  return [...ours].map((flag) => flag.replace(/^-isystem /, "-isystem").replace(/\\(")|"/g, "$1"));
}

async function wasmFlags() {
  const { root, variables } = await provideEmscripten();
  const flags = outputOf(join(root, "em++"), ["-msimd128", "--cflags"], variables);
  return flags.split(" ");
}

/**
 * @param {string} name
 * @param {string[]} sources
 * @param {string[]} flags
 */
async function tidyUnit(name, sources, flags) {
  const unit = projectPath("build/lint", `${name}.cpp`);
  mkdirSync(projectPath("build/lint"), { recursive: true });
  writeFileSync(unit, sources.map((file) => `#include "${projectPath(file)}"\n`).join(""));
  const target = name === "wasm" ? await wasmFlags() : [];
  const compiler = ["-std=c++20", "-fno-caret-diagnostics", ...target, ...flags];
  await run(await provideTool("clang-tidy"), ["--quiet", unit, "--", ...compiler]);
}

/** @param {string[]} files C++ sources and headers, relative to the project */
export async function tidy(files) {
  await provideTool("clang-tidy");
  if (files.some((file) => file.startsWith(units.python))) await configurePython();
  const flags = await nativeFlags();
  const queue = Object.entries(units);
  let failures = 0;
  const work = async () => {
    for (let next = queue.shift(); next; next = queue.shift()) {
      const [name, folder] = next;
      const sources = files.filter(
        (file) =>
          Object.values(units).find((start) => file.startsWith(start)) === folder &&
          !leftOut.includes(file),
      );
      if (sources.length > 0) await tidyUnit(name, sources, flags).catch(() => ++failures);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failures > 0) throw new Error("clang-tidy found faults");
}
