/** What `trellis embed` writes into the page that it exports. */
interface Manifest {
  models: string[];
  text?: string;
  /** In a one-file export: the WASM modules and the models, in base 64, by their file names. */
  files?: Record<string, string>;
}

const written = document.getElementById("trellis-export")?.textContent.trim();

/** Absent unless this page is an export. */
export const manifest = written ? (JSON.parse(written) as Manifest) : undefined;
