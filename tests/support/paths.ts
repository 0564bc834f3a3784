import { resolve } from "node:path";

/** The absolute path of a file in the project. */
export function projectPath(...parts: string[]): string {
  return resolve(import.meta.dirname, "../..", ...parts);
}

/** The file of a shipped model, such as "en-upos". */
export function shippedModel(name: string): string {
  return projectPath("models", `${name}.trellis`);
}
