import { type DownloadProgress, loadTagger, type RemoteTagger } from "../../api/engine.ts";
import { shared } from "../../api/modules.ts";
import { blaming, readSource } from "../../api/source.ts";
import type { Store } from "../base/storage.ts";
import { manifest } from "./manifest.ts";

interface Provided {
  file: () => Promise<Uint8Array>;
  tagger: () => Promise<RemoteTagger>;
}

const provided = new Map<string, Provided>();

function provide(name: string, file: Provided["file"]): void {
  provided.set(name, { file, tagger: shared(async () => loadTagger(await file())) });
}

/** Makes a model's file known by a name, which then needs no download. */
export function provideModel(name: string, file: Uint8Array | Blob): void {
  provide(name, async () =>
    file instanceof Blob ? new Uint8Array(await file.arrayBuffer()) : file,
  );
}

const forgotten = "This browser has forgotten that model. Open its file, or train it, again.";

/** The file of a model that was provided. */
export async function modelFile(name: string): Promise<Uint8Array> {
  if (!provided.has(name)) throw new Error(forgotten);
  return provided.get(name)!.file();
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
      if (!file) throw new Error(forgotten);
      return file;
    };
    provide(key.slice(storedPrefix.length), load);
  }
}

export function providedModels(): string[] {
  return [...provided.keys()];
}

function addressOf(model: string): string | URL {
  // Written apart, since a bundler takes `new URL(..., import.meta.url)` for a file of its own.
  const script = import.meta.url;
  const isName = /^[\w-]+$/.test(model) || manifest?.models.includes(model);
  return isName ? new URL(`models/${encodeURIComponent(model)}.trellis`, script) : model;
}

/** @param model a provided model's name, a shipped model's name, or an address */
export function loadModel(
  model: string,
  onProgress?: (progress: DownloadProgress) => void,
): Promise<RemoteTagger> {
  return provided.get(model)?.tagger() ?? loadTagger(addressOf(model), { onProgress });
}

/** The file of any model that loadModel() takes. */
export function modelBytes(model: string): Promise<Uint8Array> {
  return provided.get(model)?.file() ?? readSource(addressOf(model)).catch(blaming(model));
}
