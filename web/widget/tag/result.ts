// What the view shows: a tagged text under its pins, with its gold labels, and one sentence of it.
import type { Sentence } from "../../api/engine.ts";
import type { Decoded } from "../base/events.ts";
import type { Tone } from "../parts/marks.ts";
import { type Gold, goldOf } from "./gold.ts";
import { markPins, type Refusal } from "./pins.ts";
import type { Settings } from "./settings.ts";
import type { TaggedSentence, TaggedText } from "./tagged-text.ts";

export interface Result extends TaggedText {
  gold: Gold;
  /** The pins that cannot hold. Their sentences are shown as if they had none. */
  refusals: Refusal[];
}

/** The current sentence. It stays the same object for as long as nothing about it changes. */
export interface Focus {
  sentence: TaggedSentence;
  index: number;
  /** The index of its first token in the whole text. */
  firstToken: number;
  words: string[];
  /** Some may be unknown. */
  gold?: string[];
}

export function focusOn(result: Result, index: number, old?: Focus): Focus {
  const [sentence, firstToken] = [result.sentences[index]!, result.firstTokens[index]!];
  const gold = goldOf(result.gold, result, index);
  const isSame = old?.sentence === sentence && old.firstToken === firstToken && old.index === index;
  if (isSame && old.gold?.join(" ") === gold?.join(" ")) return old;
  const words = sentence.by("viterbi").tokens.map(({ text }) => text);
  return { sentence, index, firstToken, words, gold };
}

/** Each decoder's sentences, with offsets in the whole text. They are made when they are first read. */
export function decodedOf({ sentences, ends }: Result): Decoded {
  const place = (tone: Tone) =>
    sentences.map((sentence, index): Sentence => {
      const shift = ends[index]! - sentence.end;
      const moved = <Part extends { start: number; end: number }>(part: Part): Part => ({
        ...part,
        start: part.start + shift,
        end: part.end + shift,
      });
      const { tokens, spans, score } = markPins(sentence.by(tone), sentence.pins);
      return { tokens: tokens.map(moved), spans: spans.map(moved), score };
    });
  const placed: Partial<Record<Tone, Sentence[]>> = {};
  return {
    get greedy() {
      return (placed.greedy ??= place("greedy"));
    },
    get beam() {
      return (placed.beam ??= place("beam"));
    },
    get viterbi() {
      return (placed.viterbi ??= place("viterbi"));
    },
  };
}

const pageTokens = 500;

/** The sentences that are highlighted together with this one. Pages count from the text's start. */
export function pageAround({ firstTokens }: Result, index: number): [first: number, end: number] {
  let first = 0;
  for (let end = 1; ; ++end) {
    const isFull = (firstTokens[end + 1] ?? Infinity) - firstTokens[first]! > pageTokens;
    if (isFull && end > index) return [first, end];
    if (isFull) first = end;
  }
}

/** The token to explain: the chosen one, or else the first that is of some interest. */
export function explainedToken({ words, sentence }: Focus, { token }: Settings): number {
  if (token !== undefined && token < words.length) return token;
  const labelled = sentence.by("viterbi").tokens.findIndex(({ label }) => label !== "O");
  return Math.max(0, sentence.disagreement?.greedyLeftAt ?? labelled);
}
