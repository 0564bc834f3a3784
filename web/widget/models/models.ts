import { type DownloadProgress, loadTagger, type RemoteTagger } from "../../api/engine.ts";
import { shared } from "../../api/modules.ts";
import type { Store } from "../base/storage.ts";

const provided = new Map<string, () => Promise<RemoteTagger>>();

/** Makes a model's file known by a name, which then needs no download. */
export function provideModel(name: string, file: Uint8Array | Blob): void {
  const load = async () => loadTagger(file instanceof Blob ? await file.arrayBuffer() : file);
  provided.set(name, shared(load));
}

const storedPrefix = "model/";

/** Provides a model, and provides it again after a reload. */
export function keepModel(store: Store, name: string, file: Uint8Array): void {
  provideModel(name, file);
  store.save(storedPrefix + name, `The model ${name}`, file);
}

/** Undoes keepModel(). */
export function dropModel(store: Store, name: string): void {
  provided.delete(name);
  store.remove(storedPrefix + name);
}

/** Provides the models that were kept. Each is read when it is first used. */
export async function restoreModels(store: Store): Promise<void> {
  for (const { key } of await store.list(storedPrefix)) {
    const load = async () => {
      const file = await store.load<Uint8Array>(key);
      if (!file) throw new Error("This browser has forgotten that model. Open its file again.");
      return loadTagger(file);
    };
    provided.set(key.slice(storedPrefix.length), shared(load));
  }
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
