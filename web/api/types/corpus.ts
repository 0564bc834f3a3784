// Corpora, and reports on them. A report is the CLI's JSON, so its keys are spelt as they are there.
import type * as Declared from "../options.ts";
import type { SolverReport } from "./rules.ts";
import type { SpanScores } from "./analysis.ts";
import type { Scheme, TextOptions, Tokens } from "./tagging.ts";

export type Format = NonNullable<Declared.Reading["format"]>;
export type Output = NonNullable<Declared.Convert["output"]>;

export interface LabelledSentence extends Tokens {
  labels?: readonly string[];
}

export interface CorpusFile {
  name: string;
  content: string | ArrayBuffer | ArrayBufferView;
}

/** A corpus, and how to read it. What is left out is recognised from the content. */
export interface CorpusSource extends Omit<Declared.Reading, "wordColumn" | "labelColumn"> {
  /** A file's text or bytes, or sentences that a program made. */
  content: CorpusFile["content"] | readonly LabelledSentence[];
  /** The file's name, for messages. */
  name?: string;
  /** More files of the same corpus. A brat .ann file needs the .txt file of the same name. */
  otherFiles?: readonly CorpusFile[];
  /** Of bytes that are not UTF-8, such as "windows-1252". */
  encoding?: string;
  /** A column's name, such as "xpos", or its number from 0. */
  wordColumn?: string | number;
  labelColumn?: string | number;
  /** Keeps only some sentences, as Array's slice does: [-200] is the last 200. */
  slice?: readonly [start: number, end?: number];
}

export interface Noticed {
  /** What the user should know, though it was no reason to stop. */
  notices: string[];
}

export interface Described {
  /** One line for the user: the format, the columns taken, the scheme and the counts. */
  reading: string;
}

export interface Corpus extends Noticed, Described {
  format: Format;
  wordColumn: string;
  /** Empty if there are no labels. */
  labelColumn: string;
  scheme: Scheme;
  sentences: LabelledSentence[];
}

export interface WriteOptions extends Declared.Tag, TextOptions {}

/** A name here is a span type or, where there are no spans, a whole label. */
export interface ConvertOptions {
  /** By default, the one most like the input. */
  output?: Output;
  scheme?: Scheme;
  rename?: Readonly<Record<string, string>>;
  drop?: readonly string[];
  /** Drops all others. */
  keep?: readonly string[];
  /** Leaves out other columns, comments and metadata. */
  wordsOnly?: boolean;
  /** Deals whole documents into `parts`, with sizes in this proportion: [90, 10]. */
  split?: readonly number[];
  shuffle?: boolean;
  seed?: number;
}

export interface Converted extends Noticed, Described {
  /** The first of `parts`, of which there is one unless the corpus was split. */
  text: string;
  parts: string[];
}

interface Report extends Noticed {
  /** As the CLI prints it. */
  text: string;
  /** The histogram, or the confusion matrix. */
  svg: string;
  sentences: number;
  tokens: number;
  scheme: Scheme;
}

/** Some tokens in their context. `sentence` and `token` count from 0; `line` from 1, if known. */
export interface Excerpt {
  file: string;
  line: number;
  sentence: number;
  token: number;
  before: string;
  text: string;
  after: string;
}

/** Breaches of the scheme. */
export interface IllegalCounts {
  steps: number;
  sentences: number;
}

export interface Tally {
  name: string;
  count: number;
  /** Different words, or for spans, different phrases. */
  distinct: number;
  example: Excerpt;
}

export interface CorpusStats extends Report, Described {
  documents: number;
  distinct_words: number;
  longest_sentence: number;
  illegal: IllegalCounts;
  /** Commonest first, as are `types`. */
  labels: Tally[];
  types: Tally[];
}

interface ErrorList {
  /** How many wrong tokens to list, 20 by default; or that, `gold` and `guess` in one object. */
  errors?: number | { gold?: string; predicted?: string; limit?: number };
}

export interface ScoringOptions extends Omit<Declared.Score, "errors">, ErrorList {}
export interface EvaluateOptions extends Omit<Declared.Eval, "errors">, ErrorList {}

/** From 0 to 1. All but accuracy need a scheme with spans. */
export interface Figures {
  accuracy: number;
  precision?: number;
  recall?: number;
  f1?: number;
}

export interface Evaluation extends Report, Figures {
  /** A 95% bootstrap interval. */
  interval: { of: "f1" | "accuracy"; low: number; high: number };
  sentence_accuracy: number;
  unknown_words?: { tokens: number; accuracy: number | null };
  /** For giving every token the commonest label. */
  baseline: Figures & { label: string };
  labels: Record<string, SpanScores>;
  /** [gold][predicted]. */
  confusion: { labels: string[]; counts: number[][]; shares?: number[][] };
  /** How many wrong tokens pass the filter; `errors` has the first of them. */
  matching_errors: number;
  errors: (Excerpt & { gold: string; predicted: string })[];
  many_to_one?: Record<string, string>;
  /** With rules, or a decoder that can honour them. */
  solver?: SolverReport;

  // The rest need a scheme with spans.
  mode?: "lenient" | "strict";
  lenient?: SpanScores;
  strict?: SpanScores;
  macro_f1?: number;
  types?: Record<string, SpanScores>;
  illegal?: IllegalCounts;
  illegal_in_gold?: IllegalCounts;
}

export type CompareOptions = Declared.Compare;

/** One model under one decoder. */
export interface Contender extends Figures {
  model: string;
  decoder: string;
  beam?: number;
  /** Sentences whose path scores below Viterbi's. */
  search_errors: number;
  /** Sentences on which Viterbi's path is not gold. */
  model_errors: number;
  illegal: IllegalCounts;
  tokens_per_second: number;
  solver?: SolverReport;
}

export interface ModelComparison extends Omit<Report, "svg"> {
  mode?: "lenient" | "strict";
  results: Contender[];
  differing_sentences: number;
  /** The first of those sentences, with each contender's `labels` and the `tokens` in dispute. */
  differences: (Pick<Excerpt, "file" | "line" | "sentence"> & {
    words: string[];
    gold: string[];
    labels: string[][];
    tokens: number[];
  })[];
}
