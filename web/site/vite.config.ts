// Builds dist/site. Its scripts lie side by side, so that each finds the WASM and models/ beside itself.
import { defineConfig, type InlineConfig } from "vite";

import { projectPath } from "../../scripts/lib/paths.js";
import { learnChapters } from "./build/chapters.ts";
import { compactStyles } from "./build/compact-styles.ts";
import { manualPages } from "./build/manual.ts";
import { oneFilePages } from "./build/one-file.ts";
import { openingExample } from "./build/opening.ts";
import { hasCourseCorpus, shippedFiles } from "./build/shipped.ts";

const common = {
  root: projectPath("web/site"),
  base: "./",
  publicDir: false,
  plugins: [openingExample(), learnChapters(), compactStyles()],
  define: { HAS_COURSE_CORPUS: hasCourseCorpus },
  build: { assetsDir: "", assetsInlineLimit: 0, reportCompressedSize: false },
} satisfies InlineConfig;

const assetFileNames = ({ names }: { names: string[] }) =>
  `${names[0]?.endsWith(".trellis") ? "models/" : ""}[name][extname]`;

export default defineConfig({
  ...common,
  appType: "mpa",
  plugins: [...common.plugins, shippedFiles(), manualPages(), oneFilePages(common)],
  worker: { format: "es", rolldownOptions: { output: { assetFileNames } } },
  build: {
    ...common.build,
    outDir: projectPath("dist/site"),
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      input: {
        index: projectPath("web/site/index.html"),
        embed: projectPath("web/site/embed.html"),
        widget: projectPath("web/widget/index.ts"),
      },
      preserveEntrySignatures: "allow-extension",
      output: {
        entryFileNames: ({ name }) => (name === "widget" ? "widget.js" : "[name]-[hash].js"),
        assetFileNames,
      },
    },
  },
});
