// What the site carries besides its code: the shipped models, and the course corpus if it is at hand.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

import { dataFolder, projectPath } from "../../../scripts/lib/paths.js";

const coursePath = join(dataFolder(), "gmb-course/GMB_dataset_utf8.txt");

/** The size of each file in models/, by the model's name. */
export function shippedModels(): Record<string, number> {
  const files = readdirSync(projectPath("models")).filter((file) => file.endsWith(".trellis"));
  return Object.fromEntries(
    files.map((file) => [file.replace(".trellis", ""), statSync(projectPath("models", file)).size]),
  );
}

export function shippedFiles(): Plugin {
  return {
    name: "shipped-files",
    config: () => ({ define: { HAS_COURSE_CORPUS: existsSync(coursePath) } }),
    generateBundle() {
      const emit = (fileName: string, path: string) =>
        this.emitFile({ type: "asset", fileName, source: readFileSync(path) });
      for (const name of Object.keys(shippedModels())) {
        emit(`${name}.trellis`, projectPath("models", `${name}.trellis`));
      }
      if (existsSync(coursePath)) emit("gmb-course.tsv", coursePath);
    },
  };
}
