// What the site carries besides its code: the shipped models, and the course corpus if it is at hand.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

import { dataFolder, projectPath } from "../../../scripts/lib/paths.js";

const coursePath = join(dataFolder(), "gmb-course/GMB_dataset_utf8.txt");

export const hasCourseCorpus = existsSync(coursePath);

export function shippedFiles(): Plugin {
  return {
    name: "trellis-shipped-files",
    generateBundle() {
      const emit = (fileName: string, path: string) =>
        this.emitFile({ type: "asset", fileName, source: readFileSync(path) });
      for (const file of readdirSync(projectPath("models"))) {
        // The code names en-base, so the bundler has it already.
        if (!file.endsWith(".trellis") || file === "en-base.trellis") continue;
        emit(`models/${file}`, projectPath("models", file));
      }
      if (hasCourseCorpus) emit("gmb-course.tsv", coursePath);
    },
  };
}
