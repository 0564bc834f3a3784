import { projectPath } from "../../scripts/lib/paths.js";

export { projectPath };

/** The file of a shipped model, such as "en-upos". */
export function shippedModel(name: string): string {
  return projectPath("models", `${name}.trellis`);
}
