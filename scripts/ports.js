// npm run test:ports [-- [--folder DIR] PORT...]: builds for other machines, and tests the result.
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { compile, native, runNativeTests } from "./lib/cmake.js";
import { runPackage } from "./lib/packages.js";
import { main, run, say } from "./lib/programs.js";
import { runSteps } from "./lib/steps.js";
import { build } from "./lib/targets.js";

/** @typedef {import("./lib/cmake.js").Variant} Variant */

/**
 * Each file in cmake/toolchains says what must be installed.
 * @param {string} root the folder of the build folders
 * @returns {Record<string, Variant>}
 */
function portsIn(root) {
  /** @type {(name: string, toolchain: string, ...settings: string[]) => Variant} */
  const variant = (name, toolchain, ...settings) => ({
    folder: join(root, name),
    settings: ["--toolchain", resolve(`cmake/toolchains/${toolchain}.cmake`), ...settings],
  });
  const arm = variant("arm64", "arm64", "-DTRELLIS_ARCH=armv8-a");
  const wine = { WINEPREFIX: join(root, "wine"), WINEDEBUG: "-all", LC_ALL: "C.UTF-8" };
  return {
    native,
    clang: variant("clang", "clang", "-DTRELLIS_ARCH=x86-64"),
    arm64: { ...arm, variables: { QEMU_CPU: "cortex-a53" } },
    // The same build, on a processor that has dot products, as Apple's do.
    "arm64-dot": { ...arm, variables: { QEMU_CPU: "neoverse-n1" } },
    windows: { ...variant("windows", "windows"), variables: wine },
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
    steps[name] = async () => {
      await compile(port, ["trellis", "trellis_tests"]);
      const variables = { ...port.variables, TRELLIS_PORT: port.folder };
      // Wine's services keep the output of the program that starts them open, so no test may be it.
      const winePrefix = port.variables?.WINEPREFIX;
      if (winePrefix) {
        mkdirSync(winePrefix, { recursive: true });
        await run("wineserver", ["--persistent"], variables);
        await run("wineboot", [], variables);
      }
      try {
        await runNativeTests(port);
        await runPackage("vitest", ["run", "--project", "ports"], variables);
      } finally {
        if (winePrefix) await run("wineserver", ["--kill"], variables);
      }
    };
  }
  await build(["cli"]); // The others must give this program's answers.
  await runSteps(steps);
  say("All checks passed");
});
