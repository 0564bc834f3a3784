// The npm package's main entry, which works on the calling thread. engine.ts has the same in a worker.
export * from "./lab.ts";
export { renameOptions } from "./messages.ts";
export { setWasmSources } from "./modules.ts";
export { loadTagger, type Tagger } from "./tagger.ts";
export { train } from "./training.ts";
export type * from "./types/index.ts";
export { unpack } from "./unpack.ts";
