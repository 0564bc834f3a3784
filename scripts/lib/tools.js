// The native tools and libraries: taken from PATH where they suit, else installed in the cache.
import { join } from "node:path";

import { provideFromConda } from "./conda.js";
import { cachePath } from "./paths.js";
import {
  findInstalled,
  findProgram,
  findPython,
  isAtLeast,
  isWindows,
  run,
  say,
  versionOf,
} from "./programs.js";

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
 * @property {string} pypi the version to take from PyPI, if conda cannot provide it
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

  const fromConda = cachePath(`${name}-${Object.values(conda)[0] ?? ""}`);
  const fromPypi = cachePath(`${name}-${pypi}-pypi`);
  // What PyPI has given is kept, so that a conda that fails is not tried at every run.
  if (!findInstalled(fromPypi, name) && !(await provideFromConda(fromConda, conda))) {
    await installFromPypi(fromPypi, name, pypi);
  }
  const installed = findInstalled(fromPypi, name) ?? findInstalled(fromConda, name);
  if (installed !== undefined) return installed;
  throw new Error(
    `${name} is missing from ${cachePath()}. Delete its folder there, and try again.`,
  );
}

/**
 * @param {string} prefix
 * @param {string} name of both the package and its program
 * @param {string} version
 */
async function installFromPypi(prefix, name, version) {
  const python = findPython("import ensurepip; print(True)");
  if (python === undefined) {
    throw new Error(
      `Trellis needs ${name} ${version}. Install it, or micromamba, or Python 3 with its venv module.`,
    );
  }
  say(`Installing ${name} ${version} from PyPI into ${prefix}`);
  await run(python, ["-m", "venv", prefix]);
  const pip = join(prefix, isWindows ? "Scripts" : "bin", "pip");
  await run(pip, ["install", "--quiet", "--only-binary=:all:", `${name}==${version}`]);
}

/** Installs HiGHS where CMake looks first. CMake fetches the other libraries itself. */
export async function provideHighs() {
  // Only the decoder `ilp` needs HiGHS, so a platform that conda-forge has none for goes without.
  // Linux has the libraries that HiGHS needs. Elsewhere they must come with it.
  const options = process.platform === "linux" ? ["--no-deps"] : [];
  await provideFromConda(cachePath("highs"), { highs: "1.15.1" }, options);
}
