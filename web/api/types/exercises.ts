// Exercises for pencil and paper: tables to read, and tables with blanks to fill in.

export type ExerciseKind =
  "viterbi" | "forward" | "beam" | "hmm-counts" | "perceptron" | "iob" | "scores";

export interface ExerciseTable {
  caption: string;
  /** Empty for a list of questions. */
  columns: string[];
  /** A cell is text, or names a blank by its id. */
  rows: { heading: string; cells: (string | { blank: string })[] }[];
}

/** A number or, for a blank with choices, one of them. */
export type Entry = number | string;

export interface Blank {
  id: string;
  name: string;
  /** A "score" lies between 0 and 1, and may also be entered out of 100. */
  type: "probability" | "score" | "integer" | "choice";
  choices: string[];
  key: Entry;
  /** The key as it is printed. */
  answer: string;
  working: string;
  /** What the usual mistakes give, if all earlier blanks are right. */
  slips: { name: string; entry: Entry; advice: string }[];
}

export interface Exercise {
  /** The seed in the form that decides the variant. */
  seed: string;
  title: string;
  /** Paragraphs. */
  task: string[];
  given: ExerciseTable[];
  asked: ExerciseTable[];
  /** Each depends only on those before it. */
  blanks: Blank[];
  /** What the answer shows. It belongs to the key. */
  point: string;
}

export interface BlankMark {
  /** "follows" is wrong only because an earlier entry is, and earns its point as "right" does. */
  verdict: "right" | "follows" | "wrong" | "empty" | "unreadable";
  /** The name of the usual mistake that explains a wrong entry, if one does. */
  slip?: string;
  advice?: string;
}

export interface Marking {
  score: number;
  outOf: number;
  /** By the id of each blank. */
  marks: Record<string, BlankMark>;
}
