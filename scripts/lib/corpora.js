import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";

import { unzipSync } from "fflate";
import { parseTar } from "nanotar";
import bzip2 from "seek-bzip";

import { messageOf } from "./programs.js";

/**
 * @typedef {object} Source
 * @property {string} url of the file, or of an archive that holds it
 * @property {string} sha256 of the file, after unpacking
 */

/** @param {Uint8Array} bytes */
function checksum(bytes) {
  return createHash("sha256").update(bytes).digest("hex");
}

/**
 * The files in a download, going by the ending of its address.
 * @param {string} url
 * @param {Buffer} bytes
 * @returns {Uint8Array[]}
 */
function unpack(url, bytes) {
  if (url.endsWith(".tar.gz")) {
    return parseTar(new Uint8Array(gunzipSync(bytes))).flatMap(({ data }) => (data ? [data] : []));
  }
  if (url.endsWith(".gz")) return [gunzipSync(bytes)];
  if (url.endsWith(".bz2")) return [bzip2.decode(bytes)];
  if (url.endsWith(".zip")) return Object.values(unzipSync(bytes));
  return [bytes];
}

/**
 * @param {Source} source
 * @param {string} path
 */
async function download({ url, sha256 }, path) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const files = unpack(url, Buffer.from(await response.arrayBuffer()));
  const file = files.find((bytes) => checksum(bytes) === sha256);
  if (file === undefined) throw new Error("the download does not have the expected checksum");
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.part`, file);
  renameSync(`${path}.part`, path);
}

/**
 * Downloads the files that `folder` lacks. One that is there already is checked, never replaced.
 * @param {Record<string, Source>} sources by their paths in the folder
 * @param {string} folder
 * @param {(name: string) => void} onDownload
 * @returns {Promise<string[]>} a line for each file that is missing or wrong at the end
 */
export async function provideCorpora(sources, folder, onDownload) {
  const faults = [];
  for (const [name, source] of Object.entries(sources)) {
    const path = join(folder, name);
    if (!existsSync(path)) {
      onDownload(name);
      await download(source, path).catch((/** @type {unknown} */ error) => {
        faults.push(`${name}, from ${source.url}: ${messageOf(error)}`);
      });
    } else if (checksum(readFileSync(path)) !== source.sha256) {
      faults.push(`${path} has been changed. Delete it to download it again.`);
    }
  }
  return faults;
}
