// What `npm run build` makes, in order: each target may need those before it.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { compile, native } from "./cmake.js";
import { provideEmscripten } from "./emscripten.js";
import { runPackage } from "./packages.js";
import { projectPath } from "./paths.js";
import { say } from "./programs.js";
import { buildPython, packSite } from "./python.js";

export const siteConfig = "web/site/vite.config.ts";

async function buildCli() {
  say("Building the command-line program: build/native/trellis");
  await compile(native, ["trellis"]);
}

async function buildWasm() {
  const { root, variables } = await provideEmscripten();
  say("Building the WebAssembly modules. A first link also builds Emscripten's libraries, once.");
  const folder = "build/wasm";
  const toolchain = join(root, "cmake/Modules/Platform/Emscripten.cmake");
  await compile({ folder, settings: ["--toolchain", toolchain], variables }, [
    "tag",
    "lab",
    "trellis",
  ]);
  cpSync(projectPath(folder, "modules"), projectPath("web/api/wasm"), { recursive: true });
}

async function buildPackage() {
  say("Building the npm package: dist/");
  const dist = projectPath("dist");
  for (const name of existsSync(dist) ? readdirSync(dist) : []) {
    if (name !== "site") rmSync(join(dist, name), { recursive: true });
  }
  await runPackage("tsc", ["--project", "web/api/tsconfig.build.json"]);
  cpSync(projectPath("web/api/wasm"), join(dist, "wasm"), { recursive: true });
  // dist/ is one folder nearer to models/ than web/api/ is.
  const modules = join(dist, "modules.js");
  writeFileSync(modules, readFileSync(modules, "utf8").replace("../../models/", "../models/"));
  // web/api/comlink.ts says why.
  const comlink = readFileSync(projectPath("node_modules/comlink/dist/esm/comlink.mjs"), "utf8");
  writeFileSync(join(dist, "comlink.js"), comlink.replace(/^\/\/# sourceMappingURL.*/m, ""));
}

async function buildSite() {
  say("Building the site: dist/site/");
  await runPackage("vite", ["build", "--config", siteConfig]);
}

const targets = {
  cli: buildCli,
  python: buildPython,
  wasm: buildWasm,
  package: buildPackage,
  site: buildSite,
  "python-site": packSite,
};

/** What these make is committed, so they are built only when they are named. */
const onRequest = ["python-site"];

/** @param {string[]} names of targets; none stands for all */
export async function build(names = []) {
  const unknown = names.find((name) => !Object.hasOwn(targets, name));
  if (unknown !== undefined) {
    throw new Error(
      `There is no target "${unknown}". Choose from ${Object.keys(targets).join(", ")}.`,
    );
  }
  for (const [name, make] of Object.entries(targets)) {
    if (names.length === 0 ? !onRequest.includes(name) : names.includes(name)) await make();
  }
}
