import { type DownloadProgress, loadTagger, type RemoteTagger } from "../../api/engine.ts";
import { shared } from "../../api/modules.ts";

const provided = new Map<string, () => Promise<RemoteTagger>>();

/** Makes a model's file known by a name, which then needs no download. */
export function provideModel(name: string, file: Uint8Array | Blob): void {
  const load = async () => loadTagger(file instanceof Blob ? await file.arrayBuffer() : file);
  provided.set(name, shared(load));
}

export function providedModels(): string[] {
  return [...provided.keys()];
}

/** @param model a provided model's name, a shipped model's name, or an address */
export function loadModel(
  model: string,
  onProgress?: (progress: DownloadProgress) => void,
): Promise<RemoteTagger> {
  const load = provided.get(model);
  if (load) return load();
  // Written apart, since a bundler takes `new URL(..., import.meta.url)` for a file of its own.
  const script = import.meta.url;
  const address = /^[\w-]+$/.test(model) ? new URL(`models/${model}.trellis`, script) : model;
  return loadTagger(address, { onProgress });
}
