import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { findProgram, run, say } from "./programs.js";

/** @typedef {Record<string, string>} Versions of packages, by name */

/**
 * @param {string} prefix
 * @param {Versions} versions
 */
function isInstalled(prefix, versions) {
  const records = join(prefix, "conda-meta");
  const files = existsSync(records) ? readdirSync(records) : [];
  return Object.entries(versions).every(([name, version]) =>
    files.some((file) => file.startsWith(`${name}-${version}-`)),
  );
}

/**
 * Makes `prefix` hold these conda-forge packages. False if that needs micromamba, mamba or conda,
 * and there is none.
 * @param {string} prefix
 * @param {Versions} versions
 * @param {string[]} [options] for the `create` command
 */
export async function provideFromConda(prefix, versions, options = []) {
  if (isInstalled(prefix, versions)) return true;
  const conda = findProgram("micromamba", "mamba", "conda");
  if (conda === undefined) return false;
  const packages = Object.entries(versions).map(([name, version]) => `${name}==${version}`);
  say(`Installing ${packages.join(", ")} from conda-forge into ${prefix}`);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  const create = ["create", "--yes", "--quiet", "--prefix", prefix];
  await run(conda, [...create, ...channel, ...options, ...packages]);
  return true;
}
