// The native tools and libraries: taken from PATH where they suit, else installed in the cache.
import { existsSync } from "node:fs";
import { join } from "node:path";

import { provideFromConda } from "./conda.js";
import { cachePath } from "./paths.js";
import { findProgram, isAtLeast, run, say, versionOf } from "./programs.js";

/** Another major version would format differently, and have other checks. */
const clangVersion = "22.1.0";

/** @param {string} version */
function suitsClang(version) {
  return parseInt(version) === parseInt(clangVersion);
}

/**
 * @typedef {object} Tool
 * @property {(version: string) => boolean} suits whether a copy on PATH will do
 * @property {import("./conda.js").Versions} conda
 * @property {string} pypi the version to take from PyPI, where there is no conda
 */

/** @satisfies {Record<string, Tool>} */
const tools = {
  cmake: {
    suits: (version) => isAtLeast(version, "3.24"),
    conda: { cmake: "4.4.4" },
    pypi: "4.1.2",
  },
  ninja: {
    suits: (version) => isAtLeast(version, "1.10"),
    conda: { ninja: "1.13.2" },
    pypi: "1.13.0",
  },
  "clang-format": {
    suits: suitsClang,
    conda: { "clang-format": clangVersion },
    pypi: clangVersion,
  },
  "clang-tidy": {
    suits: suitsClang,
    // The compiler's package has the built-in headers, such as <stddef.h>.
    conda: { "clang-tools": clangVersion, "clang-22": clangVersion },
    pypi: clangVersion,
  },
  ruff: {
    // Another minor version may format differently, and have other checks.
    suits: (version) => version.startsWith("0.16."),
    conda: { ruff: "0.16.9" },
    pypi: "0.16.9",
  },
};

/**
 * The path of a tool, which is installed first if need be.
 * @param {keyof typeof tools} name
 */
export async function provideTool(name) {
  const { suits, conda, pypi } = tools[name];
  const found = findProgram(name);
  if (found !== undefined && suits(versionOf(found))) return found;

  const prefix = cachePath(`${name}-${Object.values(conda)[0] ?? ""}`);
  if (await provideFromConda(prefix, conda)) return join(prefix, "bin", name);
  return provideFromPypi(name, pypi);
}

/**
 * @param {string} name of both the package and its program
 * @param {string} version
 */
async function provideFromPypi(name, version) {
  const prefix = cachePath(`${name}-${version}-pypi`);
  const program = join(prefix, "bin", name);
  if (existsSync(program)) return program;
  const python = findProgram("python3");
  if (python === undefined) {
    throw new Error(`Trellis needs ${name} ${version}. Install it, or micromamba, or Python 3.`);
  }
  say(`Installing ${name} ${version} from PyPI into ${prefix}`);
  await run(python, ["-m", "venv", prefix]);
  await run(join(prefix, "bin/pip"), ["install", "--quiet", `${name}==${version}`]);
  return program;
}

/** Installs HiGHS where CMake looks first. CMake fetches the other libraries itself. */
export async function provideHighs() {
  // Only the decoder `ilp` needs HiGHS, so a platform that conda-forge has none for goes without.
  await provideFromConda(cachePath("highs"), { highs: "1.15.1" }, ["--no-deps"]).catch(() =>
    say("HiGHS could not be installed, so the decoder ilp will be left out"),
  );
}
