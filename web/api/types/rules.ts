import type * as Declared from "../options.ts";
import type { Sentence, Solver, TagOptions } from "./tagging.ts";

export interface RuleOptions
  extends Omit<TagOptions, "decoder" | "beam">, Pick<Declared.Tag, "rules"> {
  /** `dual` by default. */
  decoder?: Solver;
}

/** Both count from 0; the token, from the start of its sentence. */
export interface Place {
  sentence: number;
  token: number;
}

/** A count over the tokens from `first` to `last`, or a link between those two. */
export interface RuleFactor {
  /** An index into the rules. */
  rule: number;
  first: Place;
  last: Place;
  /** By Viterbi's labels. */
  wasMet: boolean;
  /** By the result. Only a rule with a penalty can be left unmet. */
  isMet: boolean;
}

export interface Ruled {
  /** Their scores and confidences are the model's own, without the rules. */
  sentences: Sentence[];
  /** Each sentence's labels without the rules. */
  viterbi: string[][];
  factors: RuleFactor[];
  /** The sum of the sentences' scores, less the penalties. */
  score: number;
  /** No labels score more under the rules. Belief propagation gives none. */
  bound: number | null;
  /** Whether the decoder came to rest before its limit of iterations. */
  converged: boolean;
  /** Whether these labels are proved the best. */
  certified: boolean;
  /** The best score and the least bound after each iteration; null while there is none. */
  trace: { score: number | null; bound: number | null }[];
}

/** The totals of an evaluation under a solver. A problem is a group of sentences decoded as one. */
export interface SolverReport {
  decoder: Solver;
  factors: number;
  broken_before: number;
  broken_after: number;
  changed_labels: number;
  problems: number;
  converged: number;
  certified: number;
  iterations: number;
  score: number;
  bound: number | null;
}
