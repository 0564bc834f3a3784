// A minifier leaves template literals alone, so the elements' styles would keep their comments and
// their indentation in the download.
import type { Plugin } from "vite";

function compacted(styles: string): string {
  return styles.replace(/\/\*.*?\*\//gs, "").replace(/\s*\n\s*/g, " ");
}

export function compactStyles(): Plugin {
  return {
    name: "trellis-compact-styles",
    // Prettier ends each such literal on a line of its own.
    transform: (code, id) =>
      id.includes("/web/widget/") ? code.replace(/\bcss`\n.*?\n\s*`/gs, compacted) : null,
  };
}
