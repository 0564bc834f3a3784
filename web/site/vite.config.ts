// Builds dist/site: one flat folder, so that every script finds the WASM and the models beside itself.
import { existsSync } from "node:fs";
import { defineConfig } from "vite";

import { projectPath } from "../../scripts/lib/paths.js";
import { shippedFiles, shippedModels } from "./build/shipped.ts";

const widget = projectPath("web/widget/index.ts");

export default defineConfig({
  root: projectPath("web/site"),
  base: "./",
  publicDir: false,
  appType: "mpa",
  plugins: [shippedFiles()],
  define: { SHIPPED_MODELS: JSON.stringify(shippedModels()) },
  worker: {
    format: "es",
    rolldownOptions: { output: { assetFileNames: "[name][extname]" } },
  },
  build: {
    outDir: projectPath("dist/site"),
    emptyOutDir: true,
    assetsDir: "",
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: {
      input: {
        index: projectPath("web/site/index.html"),
        ...(existsSync(widget) && { widget }),
      },
      preserveEntrySignatures: "allow-extension",
      output: {
        entryFileNames: ({ name }) => (name === "widget" ? "widget.js" : "[name]-[hash].js"),
        assetFileNames: "[name][extname]",
      },
    },
  },
});
