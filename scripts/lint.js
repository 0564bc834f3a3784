// npm run lint [-- PATH...]: checks all the code, or the files and folders named.
import { lintSteps } from "./lib/checks.js";
import { main, runSteps } from "./lib/programs.js";

await main(() => runSteps(lintSteps(process.argv.slice(2))));
