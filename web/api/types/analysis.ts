// A sentence's lattice, laid open. Labels are indices into `labels`, scores are logarithms, and
// what is forbidden scores -Infinity. Tables are indexed [token][label] unless they say otherwise.
import type { Disagreement, LatticeOptions, Scheme } from "./tagging.ts";

export type Table = number[][];

export interface AnalysisOptions extends LatticeOptions {
  /** The beam's width, 4 by default. */
  beam?: number;
  /** How many of the best paths to list, 5 by default. */
  nbest?: number;
  /** The right labels, to score each decoder's path against. */
  gold?: readonly string[];
}

export interface SpanScores {
  gold: number;
  predicted: number;
  correct: number;
  precision: number;
  recall: number;
  f1: number;
}

export interface Path {
  labels: number[];
  score: number;
  /** Absent where the model's scores are not probabilities. */
  probability?: number;
  /** The tokens whose labels break the scheme. */
  illegal: number[];
  /** Tokens [begin, end). */
  spans: { begin: number; end: number; type: string }[];
}

export interface DecodedPath extends Path {
  /** With `gold`: how this path compares with it. */
  againstGold?: {
    accuracy: number;
    spans: SpanScores;
    /** For each token: a model error if Viterbi is wrong there too, and else a search error. */
    mistakes: ("search" | "model" | null)[];
  };
}

/** A path on the beam, extended by one label. */
export interface Candidate {
  /** The rank, in the step before, of the path that it extends; -1 at the first token. */
  parent: number;
  label: number;
  score: number;
  /** Whether it is above the cut. */
  kept: boolean;
  /** Whether it is the start of the path that this search returns. */
  leadsToResult: boolean;
  /** Whether it is the start of Viterbi's path. */
  leadsToBest: boolean;
}

export interface SearchTrace extends DecodedPath {
  /** For each token the candidates, best first: all that are kept, and the first of the rest. */
  steps: Candidate[][];
  /**
   * Only under `textbook`: the token at which no kept path could go on, or the count of tokens if
   * none could stop. `labels` then has this many labels, and `score` is -Infinity.
   */
  stuckAt?: number;
}

export interface ViterbiTrace extends DecodedPath {
  /** The score of the best path from the start to each cell. */
  best: Table;
  /** That path's label at the token before; -1 at the first token. */
  backPointers: Table;
}

/**
 * A path scores start[y0] + node[0][y0], then for each later token t
 * leave[t-1][y(t-1)] + transitions[t][y(t-1)][yt] + node[t][yt], and at last stop[yT].
 */
export interface Analysis {
  /** True if the option `textbook` was given. Otherwise the last token's step includes `stop`. */
  textbook?: boolean;
  labels: string[];
  start: number[];
  node: Table;
  /** [token][previous label][label]. Where no token has its own, all are one and the same table. */
  transitions: Table[];
  /** Only where scores are normalised at each step, as in a MEMM. */
  leave?: Table;
  stop: number[];

  greedy: SearchTrace;
  beam: SearchTrace;
  viterbi: ViterbiTrace;
  posterior: DecodedPath;
  nbest: Path[];
  disagreement: Disagreement;
  /** With `gold`, if the model knows all of its labels. */
  gold?: Path;

  /** The logarithm of the summed weight of the paths up to each cell, that cell included. */
  forward: Table;
  /** The same for the paths onward from each cell, that cell left out. */
  backward: Table;
  /** The logarithm of the summed weight of all paths. For an HMM, the sentence's log likelihood. */
  logPartition: number;
  /** Each cell's share of the summed weight. */
  marginals: Table;
  /** False for perceptrons and SVMs, whose marginals are no measure of confidence. */
  probabilistic: boolean;
}

interface OwnNumbers {
  labels: readonly string[];
  /** Whether the numbers are logarithms, the default, or probabilities or other positive weights. */
  unit?: "log" | "probability";
  /** By label. Neutral if left out, as is `stop`. */
  start?: readonly number[];
  /** [previous label][label]. */
  transitions: readonly (readonly number[])[];
  stop?: readonly number[];
}

/** A lattice's scores, from anywhere. */
export interface Scores extends OwnNumbers {
  /** [token][label]. */
  node: readonly (readonly number[])[];
}

/** A small model as a blackboard has it. */
export interface Tables extends OwnNumbers {
  words: readonly string[];
  /** [label][word]. */
  emissions: readonly (readonly number[])[];
}

export interface ScoreOptions extends AnalysisOptions {
  /** "local" makes each step's choices sum to 1, as a MEMM does. "global" by default. */
  normalisation?: "global" | "local";
  /** Gives the labels spans and constraints. "none" by default. */
  scheme?: Scheme;
  /**
   * Works as one does on paper, in double precision. Stopping is a step of its own after the last
   * token, greedy and beam never look ahead past a zero, and a tie goes to the first label. It
   * takes no scheme or pins, and gives no `againstGold`.
   */
  textbook?: boolean;
}

export interface BaumWelchStep {
  /** The new tables, in the unit of the old. */
  tables: Tables;
  logLikelihoodBefore: number;
  logLikelihoodAfter: number;
}

export interface PerceptronStep {
  /** The new tables, in the unit of the old. */
  tables: Tables;
  /** Viterbi's labels under the old tables. */
  predicted: string[];
}
