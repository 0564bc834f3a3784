// Installs the peers from their registries into the user's cache folder.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";

import { cachePath } from "../../../scripts/lib/paths.js";
import { outputOf, run, say } from "../../../scripts/lib/programs.js";

const taggers = { "wink-nlp": "2.4.0", "wink-eng-lite-web-model": "1.8.1", compromise: "14.21.0" };

/**
 * A Python that has these packages: the one that TRELLIS_PYTHON names, or else one in the cache.
 * @param {string[]} packages
 */
export async function providePython(packages) {
  if (process.env.TRELLIS_PYTHON !== undefined) return process.env.TRELLIS_PYTHON;
  if (packages.length === 0) return "python3";
  const python = cachePath("python/bin/python");
  if (!existsSync(python)) await run("python3", ["-m", "venv", cachePath("python")]);
  const missing = packages.filter((name) => outputOf(python, ["-m", "pip", "show", name]) === "");
  if (missing.length > 0) {
    say(`Installing ${missing.join(", ")} into ${cachePath("python")}`);
    await run(python, ["-m", "pip", "install", "--quiet", ...missing]);
  }
  return python;
}

/**
 * The folder whose node_modules has the JavaScript peers.
 * @param {Record<string, string>} [versions]
 */
export async function provideNpmPeers(versions = taggers) {
  const folder = cachePath("npm-peers");
  if (Object.keys(versions).every((name) => existsSync(join(folder, "node_modules", name))))
    return folder;
  const packages = Object.entries(versions).map(([name, version]) => `${name}@${version}`);
  say(`Installing ${packages.join(", ")} into ${folder}`);
  mkdirSync(folder, { recursive: true });
  await run("npm", ["install", "--prefix", folder, "--ignore-scripts", ...packages]);
  return folder;
}
