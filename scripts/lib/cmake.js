import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";

import { dataFolder, projectPath } from "./paths.js";
import { findProgram, run } from "./programs.js";
import { provideHighs, provideTool } from "./tools.js";

/**
 * @typedef {object} Variant a way to compile the C++
 * @property {string} folder
 * @property {string[]} [settings] for CMake, when the folder is first configured
 * @property {Record<string, string>} [variables] for the environment of the compiler and the tests
 */

/** @type {Variant} */
export const native = { folder: "build/native" };

/** @type {Variant} */
export const sanitized = { folder: "build/sanitize", settings: ["-DTRELLIS_SANITIZE=ON"] };

/**
 * Configures the variant's folder once, so that settings changed there by hand are kept.
 * @param {Variant} variant
 */
export async function configure({ folder, settings = [], variables }) {
  if (existsSync(projectPath(folder, "build.ninja"))) return;
  await provideHighs();
  const ninja = ["-G", "Ninja", `-DCMAKE_MAKE_PROGRAM=${await provideTool("ninja")}`];
  const ccache = `-DCMAKE_CXX_COMPILER_LAUNCHER=${findProgram("ccache") ?? ""}`;
  const args = ["-S", ".", "-B", folder, ...ninja, ccache, "-DCMAKE_UNITY_BUILD=ON", ...settings];
  await run(await provideTool("cmake"), args, variables);
}

/**
 * @param {Variant} variant
 * @param {string[]} targets
 */
export async function compile(variant, targets) {
  await configure(variant);
  const jobs = String(availableParallelism());
  const args = ["--build", variant.folder, "--parallel", jobs, "--target", ...targets];
  await run(await provideTool("cmake"), args, variant.variables);
}

/**
 * Builds the native tests, and runs them through CTest.
 * @param {Variant} variant
 */
export async function runNativeTests(variant) {
  await compile(variant, ["trellis_tests"]);
  const ctest = join(dirname(await provideTool("cmake")), "ctest");
  const jobs = String(availableParallelism());
  const strictly = ["--output-on-failure", "--no-tests=error"];
  const args = ["--test-dir", variant.folder, "--parallel", jobs, ...strictly];
  await run(ctest, args, { ...variant.variables, TRELLIS_DATA: dataFolder() });
}
