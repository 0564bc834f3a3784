import { existsSync } from "node:fs";
import { join } from "node:path";

import { provideFromConda } from "./conda.js";
import { cachePath } from "./paths.js";
import { isAtLeast, isWindows, outputOf, run, say, versionOf } from "./programs.js";

const version = "4.0.9";
const binaryenVersion = "121";

/**
 * @typedef {object} Emscripten
 * @property {string} root the folder of emcc
 * @property {Record<string, string>} variables that its programs need in their environment
 */

/** @returns {Emscripten | undefined} */
function fromPath() {
  if (!isAtLeast(versionOf("emcc"), version)) return undefined;
  return { root: outputOf("em-config", ["EMSCRIPTEN_ROOT"]), variables: {} };
}

/** @returns {Promise<Emscripten | undefined>} */
async function fromConda() {
  if (isWindows) return undefined; // That package has another layout.
  const prefix = cachePath(`emscripten-${version}`);
  // The Binaryen that comes with this package is too old for it to link optimised code.
  const binaryen = cachePath(`binaryen-${binaryenVersion}`);
  if (!(await provideFromConda(prefix, { emscripten: version }))) return undefined;
  if (!(await provideFromConda(binaryen, { binaryen: binaryenVersion }))) return undefined;
  // The prefix stays off PATH, where its own Node and clang would shadow the user's.
  return {
    root: join(prefix, "lib", `emscripten-${version}`),
    variables: { EMSDK_PYTHON: join(prefix, "bin/python3"), EM_BINARYEN_ROOT: binaryen },
  };
}

const emsdk = () => cachePath(`emsdk-${version}`);

/** Activation, the last step, writes this file. */
const hasEmsdk = () => existsSync(join(emsdk(), ".emscripten"));

/** @returns {Promise<Emscripten>} */
async function fromEmsdk() {
  const folder = emsdk();
  if (!hasEmsdk()) {
    say(`Installing Emscripten ${version} with emsdk into ${folder}`);
    // Each release of Emscripten has a tag of emsdk, by the same name.
    const clone = ["-c", "advice.detachedHead=false", "clone", "--depth=1", "--branch", version];
    const source = "https://github.com/emscripten-core/emsdk.git";
    if (!existsSync(folder)) await run("git", [...clone, source, folder]);
    await run(join(folder, "emsdk"), ["install", version]);
    await run(join(folder, "emsdk"), ["activate", version]);
  }
  return { root: join(folder, "upstream/emscripten"), variables: {} };
}

/** A suitable Emscripten from PATH, else conda-forge's, else the official SDK's. */
export async function provideEmscripten() {
  return fromPath() ?? (hasEmsdk() ? undefined : await fromConda()) ?? (await fromEmsdk());
}
