// Examples for a person to label. Offsets count UTF-16 units in the example's own text.
import type { Described, Format, Noticed } from "./corpus.ts";
import type { Scheme, SentenceRule, Tokenizer } from "./tagging.ts";

/** A span or, where labels make no spans, one token's label. */
export interface Mark {
  start: number;
  end: number;
  type: string;
  confidence?: number;
}

export interface Example {
  text: string;
  /** The start and the end of each token, in turn. */
  tokens?: readonly number[];
  /** In order. Only a labelled example has this. */
  marks?: readonly Mark[];
  /** Marks from a file that does not say that they are all. */
  hints?: readonly Mark[];
  /** Its record's id and metadata, as JSON members with a comma after each. */
  members?: string;
  /** Its index in the corpus of tokens that it was a sentence of. */
  origin?: number;
}

export type ExampleUnit = "lines" | "sentences" | "rows" | "corpus";

export interface ExampleReading {
  /** What makes an example, if not as recognised. */
  unit?: ExampleUnit;
  textColumn?: string;
}

export interface ExampleFile extends Noticed, Described {
  /** They have tokens only if the file gave those. */
  examples: Example[];
  unit: ExampleUnit;
  /** What `textColumn` could name. */
  columns: string[];
  /** Of a corpus, as is `format`. */
  scheme?: Scheme;
  format?: Format;
  /** The one that suits the texts. */
  tokenizer: Tokenizer;
  /** How a model should cut such texts, if that is plain. */
  sentences?: SentenceRule;
}

/** Tokens are numbered through all the examples. */
export interface TokenizedExamples {
  /** The start and the end of each token, in turn. */
  edges: Uint32Array;
  /** For each token, a number that it shares with words that differ only in case or in digits. */
  words: Uint32Array;
  /** For each example, the index past its last token. */
  ends: Uint32Array;
  /** For each example, a number that it shares with its repeats. */
  keys: Float64Array;
}

export interface Guess {
  marks: Mark[];
  /** The probability that the marks are wrong somewhere. */
  doubt: number;
  /** For a labelled example: by how much the model prefers another label, at the worst token. */
  disagreement: number;
}

export interface WrittenExamples extends Noticed {
  file: Uint8Array;
}
