// What a model says of itself and of its choices.
import type * as Declared from "../options.ts";
import type { Table } from "./analysis.ts";
import type { Scheme, SentenceRule, Tokenizer } from "./tagging.ts";

export interface ModelInfo {
  /** How it was trained: "crf", "hmm" and so on. */
  kind: string;
  labels: readonly string[];
  /** The types of span, if the scheme has spans. */
  types: readonly string[];
  scheme: Scheme;
  /** What its scores mean: "local" for a MEMM, "joint" for an HMM, "none" for margins. */
  normalisation: "global" | "local" | "joint" | "none";
  /** Whether it can give confidences. */
  probabilistic: boolean;
  tokenizer: Tokenizer;
  sentences: SentenceRule;
  /** Where it came from, on what terms, and how well it does. */
  card: Readonly<Record<string, string>>;
}

export interface InspectOptions {
  /** How many features to list for each label, 10 by default. */
  top?: number;
}

export interface Inspection {
  /** Its feature template; empty if it has none. */
  template: string;
  featureCount: number;
  quantised: boolean;
  /** `pairs` is [previous label][label]. Null for a model that labels each token on its own. */
  transitions: { start: number[]; pairs: Table; stop: number[] } | null;
  /** For each label. Empty for a compressed model, which keeps no names. */
  topFeatures: { name: string; weight: number }[][];
}

export interface ListedFeature {
  /** The template's line, with its macros filled in. */
  name: string;
  value: number;
}

export type ExplainOptions = Declared.Explain;

/** One term of the score, under both paths. */
export interface Reason {
  /** "transition" is into the token; "token" is all that a neural encoder gives it. */
  kind: "start" | "transition" | "stop" | "feature" | "emission" | "token" | "normalizer";
  token: number;
  /** A feature's text; empty for the other kinds. */
  name: string;
  /** A feature's value, which the scores include. */
  value: number;
  score: number;
  rivalScore: number;
  /** `score` less `rivalScore`. */
  gap: number;
}

/** Why a token has its label: the best path, against the best that gives the token another. */
export interface Explanation {
  token: number;
  path: { labels: string[]; score: number };
  /** The file and line of the pattern that gave the label, if one did: "en-values:12". */
  pattern?: string;
  /** Null if no other label is possible there. */
  rival: { labels: string[]; score: number } | null;
  /**
   * The token's own terms, and those of other tokens that differ between the paths, with the widest
   * gap first. The gaps sum to the difference between the paths' scores.
   */
  reasons: Reason[];
}
