export type { TrellisError } from "../messages.ts";
export type { DownloadProgress, LoadOptions, Source, WasmSources } from "../source.ts";
export type * from "./analysis.ts";
export type * from "./corpus.ts";
export type * from "./labelling.ts";
export type * from "./model.ts";
export type * from "./rules.ts";
export type * from "./tagging.ts";
export type * from "./training.ts";
