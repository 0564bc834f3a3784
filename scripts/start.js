// npm start [-- --port N]: builds everything, and serves the page.
import { runPackage } from "./lib/packages.js";
import { main } from "./lib/programs.js";
import { build, siteConfig } from "./lib/targets.js";

await main(async () => {
  await build(["cli", "wasm", "package", "site"]);
  await runPackage("vite", ["preview", "--config", siteConfig, ...process.argv.slice(2)]);
});
