// npm test, npm run test:slow and npm run test:sanitize: each sets up and builds what it needs.
import { parseArgs } from "node:util";

import { provideBrowsers } from "./lib/browsers.js";
import { lintSteps } from "./lib/checks.js";
import { native, runNativeTests, sanitized } from "./lib/cmake.js";
import { runPackage } from "./lib/packages.js";
import { main, say } from "./lib/programs.js";
import { runPytest } from "./lib/python.js";
import { runSteps } from "./lib/steps.js";
import { build } from "./lib/targets.js";

await main(async () => {
  const { values, positionals: filters } = parseArgs({
    options: { slow: { type: "boolean" }, sanitize: { type: "boolean" } },
    allowPositionals: true,
  });
  if (values.sanitize) return runNativeTests(sanitized);

  await provideBrowsers();
  await build();
  const project = values.slow ? "slow" : "quick";
  const vitest = () => runPackage("vitest", ["run", "--project", project, ...filters]);
  if (filters[0]?.startsWith("tests/python")) return runPytest(filters);
  if (values.slow || filters.length > 0) return vitest();

  // Vitest often waits for a browser, and the other checks fill those gaps.
  await runSteps(
    { Vitest: vitest },
    { ...lintSteps(), CTest: () => runNativeTests(native), pytest: runPytest },
  );
  say("All checks passed");
});
