import type * as Declared from "../options.ts";
import type { CorpusSource, Noticed } from "./corpus.ts";
import type { TextOptions } from "./tagging.ts";

export type ModelKind = NonNullable<Declared.Train["model"]>;
export type Preset = "default" | "word" | "word-case" | "none";

/** The options of `trellis train`, with the same defaults. */
export interface TrainOptions extends Declared.Train, TextOptions {
  /** Held-out data, scored after each epoch. */
  dev?: CorpusSource;
}

export interface CompressOptions extends Declared.Compress {
  /** Labelled data, on which the smaller model is scored for its card. */
  dev?: CorpusSource;
}

/** One finished pass over the corpus. */
export interface Pass {
  loss: number;
  /** On the held-out data: span F1, or accuracy where there are no spans. From 0 to 1. */
  score?: number;
}

export interface TrainProgress {
  /** From 0 to 1. Training may stop early. */
  fraction: number;
  /** The most passes that there will be. */
  epochs: number;
  passes: Pass[];
}

export interface TrainControls {
  onProgress?: (progress: TrainProgress) => void;
  /** Stops training. The result is then the best model so far. */
  signal?: AbortSignal;
}

export interface TrainResult extends Noticed {
  /** A .trellis file, for loadTagger or for download. */
  model: Uint8Array;
  passes: Pass[];
}
