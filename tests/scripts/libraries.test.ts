// cmake/find_library.cmake, with a local server in conda-forge's place.
import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { promisify } from "node:util";
import { zipSync } from "fflate";
import { afterAll, afterEach, beforeEach, expect, test } from "vitest";

import { provideTool } from "../../scripts/lib/tools.js";
import { Folder } from "../support/folder.ts";
import { projectPath } from "../support/paths.ts";
import { serve } from "../support/server.ts";

const cmake = await provideTool("cmake");
const header = (minor: number) => `#define TINY_MAJOR 1\n#define TINY_MINOR ${minor} // Note\n`;

function condaPackage(): Uint8Array {
  const files = new Folder();
  files.write("include/tiny/version.h", header(10));
  files.write("include/other.h", "");
  files.write("lib/libtiny.so", "");
  const name = "pkg-tiny-1.10-h0_0.tar.zst";
  execFileSync(cmake, ["-E", "tar", "cf", name, "--zstd", "include", "lib"], { cwd: files.root });
  const archive = zipSync({ [name]: files.bytes(name) });
  files.remove();
  return archive;
}

const archive = condaPackage();
const sha256 = createHash("sha256").update(archive).digest("hex");
const server = await serve({
  replies: {
    "/good/linux-64/tiny-1.10-h0_0.conda": { body: archive },
    "/changed/linux-64/tiny-1.10-h0_0.conda": { body: "Something else" },
  },
});
afterAll(server.close);

const libraries = "my cache/trellis/libraries";
const downloaded = `${libraries}/tiny-1.10-h0_0`;
let folder: Folder;
beforeEach(() => {
  folder = new Folder();
  server.requests.length = 0;
  folder.write(
    "CMakeLists.txt",
    `cmake_minimum_required(VERSION 3.24)
    project(App NONE)
    include("${projectPath("cmake/find_library.cmake")}")
    trellis_library(tiny tiny-1.10-h0_0 SHA256 ${sha256} HEADER tiny/version.h MACRO TINY ONLY tiny/*)
    get_target_property(include headers::tiny INTERFACE_INCLUDE_DIRECTORIES)
    file(WRITE \${PROJECT_BINARY_DIR}/found "\${include}")`,
  );
});
afterEach(() => folder.remove());

/** The include folder that a new build settles on. */
async function find(channel: string, build = "build"): Promise<string> {
  const env = {
    ...process.env,
    XDG_CACHE_HOME: folder.path("my cache"),
    TRELLIS_CONDA_FORGE: `${server.origin}/${channel}`,
  };
  const args = ["-S", ".", "-B", build, `-DCMAKE_PREFIX_PATH=${folder.path("system")}`];
  await promisify(execFile)(cmake, args, { cwd: folder.root, env });
  return folder.read(`${build}/found`);
}

test("builds that start together download a library once, and keep only its headers", async () => {
  const found = await Promise.all(["a", "b", "c"].map((build) => find("good", build)));
  expect(new Set(found)).toEqual(new Set([folder.path(`${downloaded}/include`)]));
  await find("good", "later");
  expect(server.requests).toHaveLength(1);
  expect(readdirSync(folder.path(downloaded), { recursive: true }).sort()).toEqual([
    "include",
    "include/tiny",
    "include/tiny/version.h",
  ]);
});

test("a download with another checksum is refused, and leaves nothing in the way", async () => {
  await expect(find("changed")).rejects.toThrow(/tiny 1\.10[^]*SHA-256[^]*TRELLIS_CONDA_FORGE/);
  expect(readdirSync(folder.path(libraries))).toEqual(["download.lock"]);
  expect(await find("good")).toBe(folder.path(`${downloaded}/include`));
});

test("what a stopped download left is not taken for the library", async () => {
  folder.write(`${downloaded}.partial/files/include/tiny/half.h`, "");
  await find("good");
  expect(readdirSync(folder.path(`${downloaded}/include/tiny`))).toEqual(["version.h"]);
});

test("the user's own copy comes first, unless it is too old", async () => {
  folder.write(`${libraries}/include/tiny/version.h`, header(11));
  expect(await find("good")).toBe(folder.path(`${libraries}/include`));
  expect(server.requests).toEqual([]);
  folder.write(`${libraries}/include/tiny/version.h`, header(9));
  expect(await find("good")).toBe(folder.path(`${downloaded}/include`));
});

test("when the download fails, the system's copy is used, unless it is too old", async () => {
  folder.write("system/include/tiny/version.h", header(10));
  expect(await find("absent")).toBe(folder.path("system/include"));
  folder.write("system/include/tiny/version.h", header(9));
  await expect(find("absent")).rejects.toThrow(/could\s+not\s+be\s+downloaded/);
});
