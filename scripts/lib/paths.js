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
  // cmake/find_library.cmake names the same folder.
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const chosen = [XDG_CACHE_HOME, process.platform === "win32" ? LOCALAPPDATA : ""].find(Boolean);
  return join(chosen ?? join(homedir(), ".cache"), "trellis", ...parts);
}

/** The folder of the public corpora. */
export function dataFolder() {
  return projectPath(process.env.TRELLIS_DATA ?? "data");
}
