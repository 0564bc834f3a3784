// The Python package as pip installs it: into a new environment, with no Node and an empty cache.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";

import { toolsPython } from "../../scripts/lib/python.js";
import { dataFolder } from "../../scripts/lib/paths.js";
import { findProgram } from "../../scripts/lib/programs.js";
import { projectPath } from "../support/paths.ts";
import { runPython } from "../support/python-package.ts";
import { emptyFolder } from "./places.ts";

function newEnvironment() {
  const place = emptyFolder();
  place.run(toolsPython, ["-m", "venv", "venv"]);
  const programs = place.path("venv/bin");
  // These stand before the real ones, so a build that called them would fail.
  for (const name of ["node", "npm", "npx"])
    place.run("ln", ["-s", "/bin/false", join(programs, name)]);
  const env = {
    ...process.env,
    PATH: `${programs}${delimiter}${process.env.PATH ?? ""}`,
    XDG_CACHE_HOME: place.path("cache"),
    TRELLIS_DATA: place.root,
  };
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd: place.root, env, encoding: "utf8", stdio: "pipe" });
  const python = join(programs, "python");
  const install = (source: string) => {
    run(python, "-m", "pip", "install", source, "nbclient", "ipykernel");
    expect(run(python, projectPath("tests/python/check_installed.py"))).toContain(place.root);
  };
  return { place, python, run, install };
}

test("a wheel works, also on a processor that has no AVX", () => {
  const { place, python, run, install } = newEnvironment();
  run(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "wheels", projectPath());
  install(place.path(`wheels/${readdirSync(place.path("wheels"))[0]!}`));

  const emulator = findProgram("qemu-x86_64");
  if (emulator === undefined || process.arch !== "x64") return;
  const program = `import trellis_tagger as trellis
model = trellis.train(trellis.practice_corpus()[:20], base="en-base", epochs=1)
print(trellis.load("en-ner").tag("She moved to Oslo.").spans[0].type)`;
  expect(run(emulator, "-cpu", "Nehalem", python, "-c", program)).toBe("LOC\n");
});

test("pip installs the last commit from a git address", () => {
  const revision = execFileSync("git", ["rev-parse", "HEAD"], { cwd: projectPath() });
  newEnvironment().install(`git+file://${projectPath()}@${revision.toString().trim()}`);
});

test.skipIf(!existsSync(join(dataFolder(), "gmb-course")))("the notebook runs on GMB", () => {
  const program = "import manual; print('Using the Groningen' in str(manual.run_notebook('.')))";
  const PYTHONPATH = ["core/python", "tests/python"].map((name) => projectPath(name));
  const variables = { PYTHONPATH: PYTHONPATH.join(delimiter), TRELLIS_DATA: dataFolder() };
  expect(runPython(["-c", program], emptyFolder().root, variables)).toBe("True\n");
});
