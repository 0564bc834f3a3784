// How the tools are installed where conda is missing or fails. Each source is a local stand-in.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";

import { findChromium, provideBrowsers } from "../../scripts/lib/browsers.js";
import { provideEmscripten } from "../../scripts/lib/emscripten.js";
import { findProgram, outputOf, versionOf } from "../../scripts/lib/programs.js";
import { provideHighs, provideTool } from "../../scripts/lib/tools.js";
import { Folder } from "../support/folder.ts";
import { serve } from "../support/server.ts";

const git = findProgram("git")!;
const python = outputOf("python3", ["-c", "import ensurepip, sys; print(sys.executable)"]);

let machine: Folder;
beforeEach(() => {
  machine = new Folder();
  mkdirSync(machine.path("bin"));
  vi.stubEnv("PATH", machine.path("bin"));
  vi.stubEnv("XDG_CACHE_HOME", machine.path("my cache"));
  vi.spyOn(console, "error").mockReturnValue();
});
afterEach(() => {
  vi.unstubAllEnvs();
  machine.remove();
});

function writeScript(name: string, lines: string): void {
  chmodSync(machine.write(name, `#!/bin/sh\nPATH=/usr/bin:/bin\n${lines}\n`), 0o755);
}

/** A conda that leaves a record of Ninja behind, as one does that fails half-way. */
function addFailingConda(): void {
  writeScript(
    "bin/conda",
    `echo tried >> '${machine.path("conda.log")}'
    mkdir -p "$5/conda-meta" && touch "$5/conda-meta/ninja-1.13.2-0.json"
    exit 1`,
  );
}

function zipOf(files: Record<string, string>): Uint8Array {
  const entries = Object.entries(files).map(([name, text]) => [name, Buffer.from(text)] as const);
  return zipSync(Object.fromEntries(entries));
}

test.skipIf(!python)("when conda fails a tool comes from PyPI, and is then kept", async () => {
  addFailingConda();
  writeScript("bin/ninja", "echo 1.8.2");
  writeScript("bin/python3", "exit 9"); // As on Windows, where it only advertises the store.
  symlinkSync(python, machine.path("bin/python"));
  const wheel = zipOf({
    "ninja.py": "def main(): print('1.13.0')",
    "ninja-1.13.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: ninja\nVersion: 1.13.0\n",
    "ninja-1.13.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
    "ninja-1.13.0.dist-info/entry_points.txt": "[console_scripts]\nninja = ninja:main\n",
    "ninja-1.13.0.dist-info/RECORD": "",
  });
  machine.write("wheels/ninja-1.13.0-py3-none-any.whl", wheel);
  vi.stubEnv("PIP_NO_INDEX", "1");
  vi.stubEnv("PIP_FIND_LINKS", machine.path("wheels"));

  const ninja = await provideTool("ninja");
  expect(versionOf(ninja)).toBe("1.13.0");
  expect(await provideTool("ninja")).toBe(ninja);
  expect(machine.read("conda.log")).toBe("tried\n");
  expect(machine.has("my cache/trellis/ninja-1.13.2")).toBe(false);
});

test("with no source for a tool the message says what to install, but HiGHS is left out", async () => {
  addFailingConda();
  await expect(provideTool("cmake")).rejects.toThrow(/needs cmake .* micromamba, or Python 3/);
  await expect(provideHighs()).resolves.toBeUndefined();
});

test("when conda fails Emscripten comes from emsdk's tag, even after a broken download", async () => {
  addFailingConda();
  symlinkSync(git, machine.path("bin/git"));
  const commit = (script: string, tag: string) => {
    writeScript("emsdk/emsdk", script);
    const author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"];
    for (const args of [["init"], ["add", "."], [...author, "commit", "-m", tag], ["tag", tag]]) {
      execFileSync(git, args, { cwd: machine.path("emsdk"), stdio: "ignore" });
    }
  };
  commit(
    `cd "$(dirname "$0")" && echo "$@" >> log && test -e '${machine.path("online")}' || exit 1
    if [ "$1" = activate ]; then touch .emscripten; fi`,
    "4.0.9",
  );
  commit("exit 1", "later");
  vi.stubEnv("GIT_CONFIG_COUNT", "1");
  vi.stubEnv("GIT_CONFIG_KEY_0", `url.file://${machine.path("emsdk")}.insteadOf`);
  vi.stubEnv("GIT_CONFIG_VALUE_0", "https://github.com/emscripten-core/emsdk.git");
  vi.stubEnv("GIT_ALLOW_PROTOCOL", "file");

  await expect(provideEmscripten()).rejects.toThrow("emsdk failed");
  machine.write("online", "");
  const folder = machine.path("my cache/trellis/emsdk-4.0.9");
  expect((await provideEmscripten()).root).toBe(join(folder, "upstream/emscripten"));
  await provideEmscripten();
  expect(machine.read("my cache/trellis/emsdk-4.0.9/log")).toBe(
    "install 4.0.9\ninstall 4.0.9\nactivate 4.0.9\n",
  );
  expect(machine.read("conda.log")).toBe("tried\ntried\n");
});

test.runIf(process.platform === "linux" && process.arch === "x64")(
  "with no Chromium and no apt-get, Playwright downloads one",
  async () => {
    const body = zipOf({
      "chrome-linux64/chrome": "",
      "chrome-headless-shell-linux64/chrome-headless-shell": "",
      "ffmpeg-linux": "",
    });
    const server = await serve({ replies: new Proxy({}, { get: () => ({ body }) }) });
    onTestFinished(server.close);
    vi.stubEnv("TRELLIS_CHROMIUM", undefined);
    vi.stubEnv("PLAYWRIGHT_BROWSERS_PATH", machine.path("browsers"));
    vi.stubEnv("PLAYWRIGHT_DOWNLOAD_HOST", server.origin);
    vi.stubEnv("PLAYWRIGHT_SKIP_VALIDATE_HOST_REQUIREMENTS", "1");

    expect(await findChromium()).toBeUndefined();
    await provideBrowsers();
    expect(await findChromium()).toContain(machine.path("browsers"));
    const downloads = server.requests.length;
    await provideBrowsers();
    expect(server.requests).toHaveLength(downloads);
  },
);
