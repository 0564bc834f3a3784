// Builds the pages that have all their code inside: one-file.html, which `trellis embed --single-file`
// fills, and notebook.html, which Python does. Neither may import a script, so each is another build,
// without chunks.
import { join } from "node:path";
import { build, type InlineConfig, type Plugin, type Rolldown } from "vite";

function dataAddress(type: string, content: string): string {
  return `data:${type};base64,${Buffer.from(content).toString("base64")}`;
}

function inlined({ output }: Rolldown.RolldownOutput): string {
  const contentOf = (pattern: RegExp) => {
    const file = output.find(({ fileName }) => pattern.test(fileName));
    if (!file) throw new Error(`The one-file build made nothing like ${String(pattern)}`);
    const text = file.type === "chunk" ? file.code : Buffer.from(file.source).toString();
    return { name: file.fileName, text };
  };
  const worker = contentOf(/^worker.*\.js$/);
  const script = contentOf(/^(index|notebook).*\.js$/)
    .text.replaceAll(worker.name, dataAddress("text/javascript", worker.text))
    .replace(/<(?=\/script|!--)/gi, "\\x3c");
  return contentOf(/\.html$/)
    .text.replaceAll("./icon.svg", dataAddress("image/svg+xml", contentOf(/\.svg$/).text))
    .replace(/<link rel="stylesheet"[^>]*>/, () => `<style>${contentOf(/\.css$/).text}</style>`)
    .replace(/<script type="module"[^>]*>/, () => `<script type="module">${script}`);
}

/** @param config what the two builds have in common */
export function oneFilePages(config: InlineConfig): Plugin {
  const output = { codeSplitting: false, assetFileNames: "[name][extname]" };
  const pages = { "one-file.html": "index.html", "notebook.html": "notebook.html" };
  return {
    name: "trellis-one-file-pages",
    async generateBundle() {
      for (const [fileName, page] of Object.entries(pages)) {
        const rolldownOptions = { input: join(config.root!, page), output };
        const built = await build({
          ...config,
          configFile: false,
          logLevel: "error",
          worker: { format: "es", rolldownOptions: { output } },
          build: { ...config.build, write: false, modulePreload: false, rolldownOptions },
        });
        this.emitFile({
          type: "asset",
          fileName,
          source: inlined(built as Rolldown.RolldownOutput),
        });
      }
    },
  };
}
