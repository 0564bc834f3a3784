// npm run test:ports [-- [--folder DIR] PORT...]: builds for other machines, and tests the result.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { compile, runNativeTests } from "./lib/cmake.js";
import { runPackage } from "./lib/packages.js";
import { main, say } from "./lib/programs.js";
import { runSteps } from "./lib/steps.js";
import { build } from "./lib/targets.js";

/**
 * @typedef {object} Port
 * @property {string} toolchain a file in cmake/toolchains, which says what must be installed
 * @property {string} arch for TRELLIS_ARCH
 * @property {Record<string, Record<string, string>>} machines the variables of each run, by name
 */

/**
 * @param {string} root
 * @returns {Record<string, Port>}
 */
const portsIn = (root) => ({
  clang: { toolchain: "clang", arch: "x86-64", machines: { "this machine": {} } },
  arm64: {
    toolchain: "arm64",
    arch: "armv8-a",
    // The first lacks the dot-product instructions, and the second has them.
    machines: { "Cortex-A53": { QEMU_CPU: "cortex-a53" }, "QEMU's best": { QEMU_CPU: "max" } },
  },
  windows: {
    toolchain: "windows",
    arch: "native",
    machines: { Wine: { WINEPREFIX: join(root, "wine"), WINEDEBUG: "-all", LC_ALL: "C.UTF-8" } },
  },
});

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { folder: { type: "string", default: "build" } },
    allowPositionals: true,
  });
  const root = resolve(values.folder);
  const ports = portsIn(root);
  /** @type {import("./lib/steps.js").Steps} */
  const steps = {};
  for (const name of positionals.length > 0 ? positionals : Object.keys(ports)) {
    const port = ports[name];
    if (port === undefined) {
      throw new Error(`There is no port "${name}". Choose from ${Object.keys(ports).join(", ")}.`);
    }
    const folder = join(root, name);
    const toolchain = resolve(`cmake/toolchains/${port.toolchain}.cmake`);
    const settings = ["--toolchain", toolchain, `-DTRELLIS_ARCH=${port.arch}`];
    for (const [machine, variables] of Object.entries(port.machines)) {
      steps[`${name} on ${machine}`] = async () => {
        const variant = { folder, settings, variables };
        await compile(variant, ["trellis", "trellis_tests"]);
        await runNativeTests(variant);
        const tests = ["run", "--project", "ports"];
        await runPackage("vitest", tests, { ...variables, TRELLIS_PORT: folder });
      };
    }
  }
  await build(["cli"]); // The others must give this program's answers.
  await runSteps(steps);
  say("All checks passed");
});
