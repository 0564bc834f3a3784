// npm run test:ports [-- [--folder DIR] PORT...]: builds for other machines, and tests the result.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { compile, native, runNativeTests } from "./lib/cmake.js";
import { runPackage } from "./lib/packages.js";
import { main, say } from "./lib/programs.js";
import { runSteps } from "./lib/steps.js";
import { build } from "./lib/targets.js";

/**
 * @typedef {import("./lib/cmake.js").Variant} Variant
 * @typedef {Variant & {machines: Record<string, Record<string, string>>}} Port a build, and the
 *   variables for each machine that it runs on
 */

/**
 * Each file in cmake/toolchains says what must be installed.
 * @param {string} root the folder of the build folders
 * @returns {Record<string, Port>}
 */
function portsIn(root) {
  const build = (/** @type {string} */ name, /** @type {string} */ arch) => ({
    folder: join(root, name),
    settings: ["--toolchain", resolve(`cmake/toolchains/${name}.cmake`), `-DTRELLIS_ARCH=${arch}`],
  });
  const wine = { WINEPREFIX: join(root, "wine"), WINEDEBUG: "-all", LC_ALL: "C.UTF-8" };
  return {
    native: { ...native, machines: { "this machine": {} } },
    clang: { ...build("clang", "x86-64"), machines: { "this machine": {} } },
    arm64: {
      ...build("arm64", "armv8-a"),
      // The first lacks the dot-product instructions, and the second has them.
      machines: { "Cortex-A53": { QEMU_CPU: "cortex-a53" }, "QEMU's best": { QEMU_CPU: "max" } },
    },
    windows: { ...build("windows", "native"), machines: { Wine: wine } },
  };
}

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { folder: { type: "string", default: "build" } },
    allowPositionals: true,
  });
  const ports = portsIn(resolve(values.folder));
  /** @type {import("./lib/steps.js").Steps} */
  const steps = {};
  for (const name of positionals.length > 0 ? positionals : Object.keys(ports)) {
    const port = ports[name];
    if (port === undefined) {
      throw new Error(`There is no port "${name}". Choose from ${Object.keys(ports).join(", ")}.`);
    }
    for (const [machine, variables] of Object.entries(port.machines)) {
      steps[`${name} on ${machine}`] = async () => {
        const variant = { ...port, variables };
        await compile(variant, ["trellis", "trellis_tests"]);
        await runNativeTests(variant);
        const tests = ["run", "--project", "ports"];
        await runPackage("vitest", tests, { ...variables, TRELLIS_PORT: port.folder });
      };
    }
  }
  await build(["cli"]); // The others must give this program's answers.
  await runSteps(steps);
  say("All checks passed");
});
