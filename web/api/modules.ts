// Loads the two WebAssembly modules, each once and only when it is first needed: `tag` is small,
// and runs the shipped models; `lab` has everything.
import type { LabModule, ModuleFactory, Stack, TagModule } from "./bindings.ts";
import { known } from "./given.ts";
import { errorOf, respell } from "./messages.ts";
import {
  blaming,
  type DownloadListener,
  type DownloadProgress,
  readSource,
  type Source,
  type WasmSources,
} from "./source.ts";
import type { Noticed } from "./types/corpus.ts";

export const wasmSources: WasmSources = {};

/**
 * Says where tag.wasm, lab.wasm and en-base.trellis are, or supplies their bytes, for a page that
 * does not have them where the package does. Call it before anything is loaded.
 */
export function setWasmSources(sources: WasmSources): void {
  Object.assign(wasmSources, known(sources, "tag", "lab", "base"));
}

/**
 * Each hears how the lab module's download is going, and then undefined when it is over. They are
 * not a call's option, since any of many calls may start it.
 */
export const labListeners = new Set<(progress?: DownloadProgress) => void>();

export function tellLabListeners(progress?: DownloadProgress): void {
  for (const listen of labListeners) listen(progress);
}

const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
/** A type section that declares one function type, () -> v128, which only SIMD makes valid. */
const vectorType = [1, 5, 1, 0x60, 0, 1, 0x7b];

async function checkSupport(): Promise<void> {
  if (
    typeof WebAssembly !== "object" ||
    !WebAssembly.validate(new Uint8Array([...header, ...vectorType]))
  ) {
    throw new Error(
      "Trellis needs WebAssembly with SIMD, which this browser lacks or has switched off. " +
        "Use a current version of Chrome, Edge, Firefox or Safari.",
    );
  }
  await WebAssembly.compile(new Uint8Array(header)).catch((cause: unknown) => {
    throw new Error(
      "This page's Content Security Policy forbids WebAssembly, which Trellis needs. " +
        "Add 'wasm-unsafe-eval' to its script-src.",
      { cause },
    );
  });
}

/** The module's functions, which throw the Error that a binding returns for a failure. */
function throwingErrors<Module extends object>(module: Module & Stack): Module {
  const functions = Object.entries(module as Record<string, (...args: unknown[]) => unknown>);
  const throwing = functions.map(([name, call]) => [
    name,
    (...args: unknown[]) => {
      const top = module.stackSave();
      try {
        const result = call(...args);
        if (result instanceof Error) throw errorOf(respell(result.message));
        const noticed = result as Partial<Noticed> | null | undefined;
        if (noticed?.notices) noticed.notices = noticed.notices.map(respell);
        return result;
      } catch (error) {
        // What JavaScript throws through C++, say from an option's getter, leaves frames behind.
        module.stackRestore(top);
        throw error;
      }
    },
  ]);
  return Object.fromEntries(throwing) as Module;
}

async function instantiate<Module extends object>(
  source: Source,
  importLoader: () => Promise<{ default: ModuleFactory<Module> }>,
  onProgress?: DownloadListener,
): Promise<Module> {
  await checkSupport();
  try {
    // Compiling from bytes, not from the response, works whatever type the server gives the file.
    const [bytes, loader] = await Promise.all([readSource(source, onProgress), importLoader()]);
    const compiled = await WebAssembly.compile(bytes as Uint8Array<ArrayBuffer>);
    return await new Promise<Module>((resolve, reject) => {
      const module = loader.default({
        instantiateWasm(imports, receive) {
          WebAssembly.instantiate(compiled, imports).then(receive).catch(reject);
        },
      });
      module.then(throwingErrors<Module>).then(resolve, reject);
    });
  } catch (error) {
    return blaming(source)(error);
  }
}

/** Shares one result between all callers, but tries again after a failure. */
export function shared<Value>(load: () => Promise<Value>): () => Promise<Value> {
  let pending: Promise<Value> | undefined;
  return () =>
    (pending ??= load().catch((error: unknown) => {
      pending = undefined;
      throw error;
    }));
}

// Bundlers find the files by these very spellings of `new URL` and `import`.

export const tagModule = shared<TagModule>(() =>
  instantiate(
    wasmSources.tag ?? new URL("./wasm/tag.wasm", import.meta.url),
    () => import("./wasm/tag.js"),
  ),
);

export const labModule = shared<LabModule>(() =>
  instantiate(
    wasmSources.lab ?? new URL("./wasm/lab.wasm", import.meta.url),
    () => import("./wasm/lab.js"),
    tellLabListeners,
  ).finally(tellLabListeners),
);

export const shippedBase = shared(async () =>
  readSource(wasmSources.base ?? new URL("../../models/en-base.trellis", import.meta.url)),
);
