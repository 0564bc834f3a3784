import type { CorpusSource, Noticed } from "./corpus.ts";
import type { SentenceRule, Tokenizer } from "./tagging.ts";

export type ModelKind = "crf" | "hmm" | "local" | "memm" | "perceptron" | "ssvm" | "search";
export type Preset = "default" | "word" | "word-case" | "none";

/** The options of `trellis train`, with the same defaults. Where that takes a file, this takes its text. */
export interface TrainOptions {
  model?: ModelKind;
  /** "bert" fine-tunes the model given as `init`. */
  encoder?: "features" | "lstm" | "gru" | "rnn" | "bert";
  features?: Preset;
  /** A feature template, in place of a preset. */
  template?: string;
  /** By name, each with an entry on each line. */
  wordLists?: Readonly<Record<string, string>>;
  /** Brown clusters. */
  clusters?: string;
  /** Keeps the features that occur at least this often. */
  minCount?: number;

  /** For "lstm", "gru" and "rnn". */
  direction?: "both" | "forward" | "backward";
  layers?: number;
  hiddenSize?: number;
  wordSize?: number;
  characterSize?: number;
  shapeSize?: number;
  wordDropout?: number;
  /** GloVe or word2vec vectors. */
  vectors?: string;

  optimizer?: "adagrad" | "lbfgs" | "adam" | "sgd";
  /** The most passes over the data. */
  epochs?: number;
  /** Stops after this many passes with no better held-out score; 0 keeps the last pass. */
  patience?: number;
  batch?: number;
  rate?: number;
  schedule?: "constant" | "linear";
  l1?: number;
  l2?: number;
  margin?: number;
  dropout?: number;
  clip?: number;
  seed?: number;
  constraints?: boolean;
  /** For "local": weighs each label's tokens by how rare it is. */
  balanced?: boolean;
  /** Reads ? or _ as an unknown label, and A|B as one of a set. */
  partial?: boolean;

  /** For "hmm": false gives plain maximum likelihood. */
  smoothing?: boolean;
  /** For "hmm": learns from the words alone. Each of the next three implies it, and says how to start. */
  baumWelch?: boolean;
  states?: number;
  tagDictionary?: string;
  /** The file of an HMM, or of a BERT or recurrent model to fine-tune. */
  init?: Uint8Array;

  /** Held-out data, scored after each pass: a corpus, or the last sentences of the training one. */
  dev?: CorpusSource;
  holdOutLast?: number;

  /** By default, the one that fits the corpus. */
  tokenizer?: Tokenizer;
  sentences?: SentenceRule;
  /** Entries for the model's card. */
  card?: Readonly<Record<string, string>>;
}

export interface CompressOptions {
  /** Drops the weights that matter less than this. */
  prune?: number;
  /** In place of `prune`: drops just enough for the file to fit. */
  maxBytes?: number;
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
