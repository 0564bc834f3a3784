// The Python package in a clone: its tools, its extension module and its tests.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { compile, configure, native } from "./cmake.js";
import { provideFromConda } from "./conda.js";
import { cachePath, dataFolder, projectPath } from "./paths.js";
import { findInstalled, findPython, run, say } from "./programs.js";
import { provideTool } from "./tools.js";

const environment = cachePath("python-tools");
const requirements = projectPath("tests/python/requirements.txt");

/** The Python that has the tools, once they are installed. */
export const toolsPython = join(
  environment,
  process.platform === "win32" ? "Scripts/python.exe" : "bin/python",
);

/** The tools need a later Python than the package does, and the module needs its headers. */
const isSuitable = `
import ensurepip, os, sys, sysconfig
print(sys.version_info >= (3, 11) and os.path.exists(sysconfig.get_path("include") + "/Python.h"))`;

async function provideInterpreter() {
  const prefix = cachePath("python-3.12.11");
  let found = findPython(isSuitable);
  if (found === undefined && (await provideFromConda(prefix, { python: "3.12.11" }))) {
    found = findInstalled(prefix, "python");
  }
  if (found !== undefined) return found;
  throw new Error(
    "Trellis needs Python 3.11 or later, with its headers and venv. Install that, or micromamba.",
  );
}

/** Installs the tools, unless the environment already has those of the present list. */
export async function providePython() {
  const wanted = readFileSync(requirements, "utf8");
  const record = join(environment, "requirements.txt");
  if (!existsSync(toolsPython)) {
    rmSync(environment, { recursive: true, force: true });
    await run(await provideInterpreter(), ["-m", "venv", environment]);
  }
  if (!existsSync(record) || readFileSync(record, "utf8") !== wanted) {
    say(`Installing the tools of tests/python/requirements.txt from PyPI into ${environment}`);
    await run(toolsPython, ["-m", "pip", "install", "--quiet", "--requirement", requirements]);
    writeFileSync(record, wanted);
  }
  return toolsPython;
}

/** Adds the module to the native build, which has the library compiled already. */
export async function configurePython() {
  const python = await providePython();
  await configure(native);
  const cache = readFileSync(projectPath(native.folder, "CMakeCache.txt"), "utf8");
  if (cache.includes("TRELLIS_PYTHON_MODULE:BOOL=ON")) return;
  const settings = ["-DTRELLIS_PYTHON_MODULE=ON", `-DPython_EXECUTABLE=${python}`];
  await run(await provideTool("cmake"), ["-S", ".", "-B", native.folder, ...settings]);
}

export async function buildPython() {
  say("Building the Python package's module: core/python/trellis_tagger/");
  await configurePython();
  await compile(native, ["trellis_python"]);
}

/** Packs the built site, without its models and manual, for wheels to be built with no Node. */
export async function packSite() {
  const [site, archive] = [projectPath("dist/site"), projectPath("core/python/site.tar.xz")];
  say("Packing the site for the Python package: core/python/site.tar.xz");
  const files = readdirSync(site).filter((name) => /\.(css|html|js|svg|wasm)$/.test(name));
  const cmake = await provideTool("cmake");
  const pack = [cmake, "-E", "tar", "cJf", archive, "--mtime=2000-01-01 UTC", ...files.sort()];
  await run(cmake, ["-E", "chdir", site, ...pack]);
}

export async function runMypy() {
  await run(await providePython(), ["-m", "mypy"]);
}

/** @param {string[]} paths of tests; none stands for all */
export async function runPytest(paths = []) {
  const variables = { TRELLIS_DATA: dataFolder() };
  await run(await providePython(), ["-m", "pytest", "--quiet", ...paths], variables);
}
