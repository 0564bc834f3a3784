import type { CorpusSource, Noticed } from "./corpus.ts";
import type { Tokenizer } from "./tagging.ts";

export type ModelKind = "crf" | "hmm" | "local" | "memm" | "perceptron" | "ssvm" | "search";
export type Preset = "default" | "word" | "word-case" | "none";

/** The options of `trellis train`, with the same defaults. */
export interface TrainOptions {
  model?: ModelKind;
  features?: Preset;
  /** The text of a feature template, in place of a preset. */
  template?: string;
  optimizer?: "adagrad" | "lbfgs" | "adam";
  epochs?: number;
  l1?: number;
  l2?: number;
  seed?: number;
  constraints?: boolean;
  tokenizer?: Tokenizer;
  /** Held-out data, scored after each pass: a corpus, or the last sentences of the training one. */
  dev?: CorpusSource;
  holdOutLast?: number;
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
