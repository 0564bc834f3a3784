// What tagging takes and gives. Offsets count UTF-16 units, so `text.slice(start, end)` is right.
import type * as Declared from "../options.ts";

/** The decoders that can honour rules. The exact one, `ilp`, is in the native program only. */
export type Solver = "dual" | "bp" | "bp-sum";
export type Decoder = Exclude<Declared.Tag["decoder"], Solver | "ilp" | undefined>;
export type Tokenizer = NonNullable<Declared.Reading["tokenizer"]>;
export type SentenceRule = NonNullable<Declared.Reading["sentences"]>;
export type Scheme = NonNullable<Declared.Reading["scheme"]>;

/** Tokens that are already split, with whatever else the model reads about them. */
export interface Tokens {
  words: readonly string[];
  /** The input columns after the word, such as parts of speech: an entry for each token in each. */
  columns?: readonly (readonly string[])[];
  /** Each token's own features: their names, or their names with real values. */
  features?: readonly (readonly string[] | Readonly<Record<string, number>>)[];
}

/** One sentence: its words alone, or with more. */
export type TokenInput = readonly string[] | Tokens;

/** In a text, the indices of pins run on from sentence to sentence. */
export type LatticeOptions = Pick<Declared.Tag, "constraints" | "pins">;

/** How raw text is cut. By default, as the model says. */
export type TextOptions = Pick<Declared.Reading, "tokenizer" | "sentences">;

export interface TagOptions
  extends Omit<Declared.Tag, "output" | "nbest" | "rules" | "patterns">, TextOptions {
  decoder?: Decoder;
}

/** One of spaCy's EntityRuler patterns: a phrase, or what each token must be. */
export interface Pattern {
  label: string;
  pattern: string | readonly Readonly<Record<string, unknown>>[];
  [member: string]: unknown;
}

/** "en-values", the text of a file of patterns, a pattern, or a list of any of these. */
export type Patterns = string | Pattern | readonly (string | Pattern)[];

export interface Token {
  text: string;
  start: number;
  end: number;
  label: string;
  confidence?: number;
  /** Marks a label that breaks the scheme, which takes `constraints: false`. */
  illegal?: true;
}

export interface Span {
  text: string;
  start: number;
  end: number;
  type: string;
  confidence?: number;
  /** Marks a pattern's match. Neither it nor its tokens have a confidence. */
  pattern?: true;
}

export interface Sentence {
  tokens: Token[];
  spans: Span[];
  /** The lattice's score for this path, whatever the decoder. */
  score: number;
}

/** A tagged text in typed arrays. Tokens and spans are numbered through the whole text. */
export interface Packed {
  labelNames: readonly string[];
  typeNames: readonly string[];

  tokenStarts: Uint32Array;
  tokenEnds: Uint32Array;
  /** For each token, an index into `labelNames`. */
  labels: Uint16Array;
  /** NaN for what a pattern matched, here and in `spanConfidences`. */
  tokenConfidences?: Float32Array;
  /** With `constraints: false`: for each token, 1 if its label breaks the scheme. */
  illegal?: Uint8Array;

  spanFirstTokens: Uint32Array;
  /** For each span, the index past its last token. */
  spanEndTokens: Uint32Array;
  /** For each span, an index into `typeNames`. */
  spanTypes: Uint16Array;
  spanConfidences?: Float32Array;
  /** If the tagger has patterns: for each span, 1 if it is a match. */
  spanPatterns?: Uint8Array;

  /** For each sentence, the index past its last token. */
  sentenceEnds: Uint32Array;
  /** For each sentence, the index past its last span. */
  sentenceSpanEnds: Uint32Array;
  scores: Float64Array;
}

/** How greedy and beam lost Viterbi's path in one sentence. Tokens count from its start. */
export interface Disagreement {
  /** The first token where greedy chose otherwise; null if it found the best path. */
  greedyLeftAt: number | null;
  /** The token at which the best path fell off the beam; null if it stayed on. */
  beamLostAt: number | null;
  /** The least width that finds the best path; null if none that was tried does. */
  leastWidth: number | null;
}

/** A text under three decoders. Their tokens and sentences are the same. */
export interface Comparison {
  greedy: Packed;
  beam: Packed;
  viterbi: Packed;
  /** One for each sentence in which the three do not all agree, with that sentence's index. */
  disagreements: (Disagreement & { sentence: number })[];
}
