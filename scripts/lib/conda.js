import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

import { findProgram, messageOf, run, say } from "./programs.js";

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
 * Makes `prefix` hold these conda-forge packages. False if there is no micromamba, mamba or conda,
 * or if it fails, so that the caller can try another source.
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
  try {
    await run(conda, [...create, ...channel, ...options, ...packages]);
    return true;
  } catch (error) {
    say(`${messageOf(error)}, so Trellis goes on without conda-forge's ${packages.join(", ")}`);
    rmSync(prefix, { recursive: true, force: true });
    return false;
  }
}
