// A tagged text, and the ways into it. It may be long, so only what is shown is ever unpacked.
import { type Comparison, type ModelInfo, type Sentence, unpack } from "../../api/engine.ts";
import type { Decoded } from "../base/events.ts";
import type { Tone } from "../parts/marks.ts";
import type { Pins, Settings } from "./settings.ts";

export interface Result extends Pick<Settings, "text" | "beam" | "constraints" | "pins"> {
  info: ModelInfo;
  comparison: Comparison;
}

/** One sentence of a result. */
export interface Focus extends Record<Tone, Sentence> {
  result: Result;
  index: number;
  /** The index of its first token in the whole text. */
  firstToken: number;
  words: string[];
  /** By the token's index in this sentence. */
  pins: Pins;
  /** Viterbi's sentences that are shown together with this one, and the index of the first. */
  page: { first: number; sentences: Sentence[] };
}

const pageTokens = 300;

export function decodedOf({ text, comparison }: Result): Decoded {
  const unpacked: Partial<Record<Tone, Sentence[]>> = {};
  const read = (tone: Tone) => (unpacked[tone] ??= unpack(text, comparison[tone]));
  return {
    get greedy() {
      return read("greedy");
    },
    get beam() {
      return read("beam");
    },
    get viterbi() {
      return read("viterbi");
    },
  };
}

export function sentenceCount({ comparison }: Result): number {
  return comparison.viterbi.sentenceEnds.length;
}

export function focusOn(result: Result, index: number): Focus {
  const { text, comparison } = result;
  const read = (tone: Tone) => unpack(text, comparison[tone], index, index + 1)[0]!;
  const viterbi = read("viterbi");
  const words = viterbi.tokens.map((token) => token.text);
  const firstToken = comparison.viterbi.sentenceEnds[index - 1] ?? 0;
  const pins: Pins = {};
  for (const token of words.keys()) {
    const label = result.pins[firstToken + token];
    if (label !== undefined) pins[token] = label;
  }
  const [greedy, beam] = [read("greedy"), read("beam")];
  const [first, end] = pageAround(result, index);
  const page = { first, sentences: unpack(text, comparison.viterbi, first, end) };
  return { result, index, firstToken, words, pins, page, greedy, beam, viterbi };
}

/** The last sentence that starts before an offset in the text. */
export function sentenceAt({ comparison }: Result, offset: number): number {
  const { sentenceEnds, tokenStarts } = comparison.viterbi;
  const index = sentenceEnds.findIndex((end) => (tokenStarts[end] ?? Infinity) >= offset);
  return Math.max(0, index);
}

function pageAround(result: Result, index: number): [first: number, end: number] {
  const { sentenceEnds } = result.comparison.viterbi;
  let first = 0;
  for (let end = 1; ; ++end) {
    const isFull = (sentenceEnds[end] ?? Infinity) - (sentenceEnds[first - 1] ?? 0) > pageTokens;
    if (isFull && end > index) return [first, end];
    if (isFull) first = end;
  }
}

/** The token to explain: the chosen one, or else the first that is of some interest. */
export function explainedToken({ words, greedy, viterbi }: Focus, { token }: Settings): number {
  if (token !== undefined && token < words.length) return token;
  const differing = viterbi.tokens.findIndex(({ label }, at) => label !== greedy.tokens[at]!.label);
  const labelled = viterbi.tokens.findIndex(({ label }) => label !== "O");
  return Math.max(0, differing < 0 ? labelled : differing);
}
