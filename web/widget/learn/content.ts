// What web/site/build/chapters.ts makes of the Markdown in chapters/ and glossary.md.
import type { State } from "../base/state.ts";

/** Written and set when the site is built, so it holds nothing that a user typed. */
export type Html = string;

export interface Prose {
  kind: "prose";
  html: Html;
}

export interface Figure {
  kind: "figure";
  /** Unique among all chapters. A state's names for this figure begin with it. */
  id: string;
  /** Such as "4.2". */
  number: string;
  /** The file in figures/ that draws it. */
  lesson: string;
  settings: State;
  caption: Html;
}

export interface Check {
  kind: "check";
  id: string;
  question: Html;
  choices: { answer: Html; isRight: boolean; feedback: Html }[];
}

export type Block = Prose | Figure | Check;

/** A chapter, as the contents list it. */
export interface Heading {
  id: string;
  number: number;
  title: string;
  question: string;
  checks: string[];
}

export interface Term {
  id: string;
  name: string;
  definition: Html;
  /** The id of the chapter that explains it. */
  chapter: string;
}

/** The colours that a formula's terms share with the figures. Each is also a macro of TeX. */
export const tints = ["emission", "transition", "past", "future", "gold", "guess"] as const;
export type Tint = (typeof tints)[number];
