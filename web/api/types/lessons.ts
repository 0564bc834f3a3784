// The arithmetic behind the figures of Learn, and the inside of a network.
import type { Tables } from "./analysis.ts";

export interface Labelled {
  words: readonly string[];
  labels: readonly string[];
}

/** Counts have the shape of the tables whose cells they count the uses of. */
export interface Lessons {
  /** An HMM's tables by counting, with `added` in every cell for smoothing. */
  countHmm(
    shape: Tables,
    sentences: readonly Labelled[],
    added: number,
  ): { counts: Tables; tables: Tables };

  /** One step up a CRF's gradient. All but `tables` are of the weights before the step. */
  gradientStep(
    weights: Tables,
    sentences: readonly Labelled[],
    rate: number,
  ): { observed: Tables; expected: Tables; logProbabilities: number[]; tables: Tables };

  /** The perceptron's step, against the best path once each wrong label has gained `margin`. */
  marginStep(
    weights: Tables,
    sentence: Labelled,
    margin: number,
  ): { tables: Tables; rival: string[]; rivalScore: number; goldScore: number };

  /** `arcs` is [head][word], where head 0 is the root and head 1 the first word. */
  bestTree(arcs: readonly (readonly number[])[]): { heads: number[]; score: number };

  /** Flips each pixel with the chance `noise`. `beliefs` are the chances that each was a 1. */
  cleanImage(image: {
    pixels: readonly number[];
    width: number;
    noise: number;
    agreement: number;
    seed: number;
  }): { noisy: number[]; beliefs: number[]; iterations: number; converged: boolean };
}

export interface InsideOptions {
  /** Lists the ten word pieces whose embeddings are nearest to each word's. */
  neighbours?: boolean;
}

/** What a recurrent network makes of one token. */
export interface NetworkToken {
  /** The token's vector is these, end to end. */
  parts: {
    kind: "word" | "shape" | "cluster" | "column" | "pieces" | "characters";
    vector: number[];
    /** False if it got the row that stands for all that is unknown. */
    isKnown: boolean;
    pieces?: string[];
    neighbours?: { piece: string; cosine: number }[];
  }[];
  /** Of the first layer. Only an LSTM has the gates and the candidate. */
  states: ({ direction: "forward" | "backward"; hidden: number[] } & Partial<
    Record<"input" | "forget" | "candidate" | "output", number[]>
  >)[];
  /** By label, before any temperature. */
  scores: number[];
}
