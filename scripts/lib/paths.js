import { homedir } from "node:os";
import { join, resolve } from "node:path";

/**
 * The absolute path of a file in the project.
 * @param {string[]} parts
 */
export function projectPath(...parts) {
  return resolve(import.meta.dirname, "../..", ...parts);
}

/**
 * A path in the user's cache folder, where tools and libraries are kept for every clone.
 * @param {string[]} parts
 */
export function cachePath(...parts) {
  return join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "trellis", ...parts);
}

/** The folder of the public corpora. */
export function dataFolder() {
  return projectPath(process.env.TRELLIS_DATA ?? "data");
}
