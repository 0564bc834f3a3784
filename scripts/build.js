// npm run build [-- TARGET...]: builds everything, or the targets named.
import { main } from "./lib/programs.js";
import { build } from "./lib/targets.js";

await main(() => build(process.argv.slice(2)));
