// npm run bench -- [SUITE...] [--cpu-time]
// Times Trellis beside its peers, in one run, and prints a Markdown table for each suite.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { main, say } from "../../scripts/lib/programs.js";
import { runSteps } from "../../scripts/lib/steps.js";
import { build } from "../../scripts/lib/targets.js";
import { Bench } from "./lib/bench.js";

const suites = readdirSync(join(import.meta.dirname, "suites")).map((file) =>
  file.replace(/\.js$/, ""),
);

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { "cpu-time": { type: "boolean" }, "no-build": { type: "boolean" } },
    allowPositionals: true,
  });
  const names = positionals.includes("all")
    ? suites
    : positionals.length > 0
      ? positionals
      : ["chunking"];
  const unknown = names.find((name) => !suites.includes(name));
  if (unknown !== undefined)
    throw new Error(`There is no suite "${unknown}". Choose from all, ${suites.join(", ")}.`);
  if (values["no-build"] !== true) await build();

  const folder = mkdtempSync(join(tmpdir(), "trellis-bench-"));
  const clock = values["cpu-time"] === true ? "cpu" : "wall";
  say(`${cpus()[0]?.model ?? "Unknown processor"}, ${cpus().length} cores; ${clock} time`);
  /** @param {string} name */
  const runSuite = (name) => async () => {
    /** @type {unknown} */
    const suite = await import(`./suites/${name}.js`);
    const bench = new Bench(folder, clock);
    await /** @type {{default: (bench: Bench) => Promise<void>}} */ (suite).default(bench);
    bench.print();
  };
  try {
    await runSteps(Object.fromEntries(names.map((name) => [name, runSuite(name)])));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  if (positionals.length === 0)
    say(`More suites: npm run bench -- all, or any of ${suites.join(", ")}`);
});
