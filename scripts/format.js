// npm run format [-- PATH...]: formats all the code, or the files and folders named.
import { format } from "./lib/checks.js";
import { main } from "./lib/programs.js";

await main(() => format(process.argv.slice(2)));
