/** What api/page_export.cpp writes into an exported page. */
interface Manifest {
  models: string[];
  text?: string;
  /** In a one-file export: the WASM modules and the models, in base 64, by their file names. */
  files?: Record<string, string>;
  /** In a notebook's page: the element's attributes. */
  attributes?: Record<string, string>;
}

const written = document.getElementById("trellis-export")?.textContent.trim();

/** In someone else's page there is no such element, so an export's widget.js first runs export.js. */
const { trellisExports } = globalThis as { trellisExports?: Record<string, Manifest> };
const script = import.meta.url;

/** Absent unless this code is part of an export. */
export const manifest = written
  ? (JSON.parse(written) as Manifest)
  : trellisExports?.[script.slice(0, script.lastIndexOf("/") + 1)];
