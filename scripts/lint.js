// npm run lint [-- PATH...]: checks all the code, or the files and folders named.
import { lintSteps } from "./lib/checks.js";
import { main } from "./lib/programs.js";
import { runSteps } from "./lib/steps.js";

await main(() => runSteps(lintSteps(process.argv.slice(2))));
