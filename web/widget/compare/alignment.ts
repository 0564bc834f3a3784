// Lines up models that may cut a text differently: "didn't" or "well-known" is one token to some
// and several to others. The text is cut wherever any of them cuts it, and a token spans its pieces.
import type { Sentence, Token } from "../../api/engine.ts";

export interface Placed {
  token: Token;
  /** How many of the passage's pieces it covers. */
  columns: number;
}

/** A stretch of text at whose end every model ends a sentence. */
export interface Passage {
  pieces: string[];
  /** For each model. */
  sentences: Sentence[][];
  rows: Placed[][];
}

function endOf(sentence: Sentence): number {
  return sentence.tokens.at(-1)!.end;
}

function passageOf(text: string, sentences: Sentence[][]): Passage {
  const tokens = sentences.map((own) => own.flatMap((sentence) => sentence.tokens));
  const starts = [...new Set(tokens.flat().map(({ start }) => start))].sort((a, b) => a - b);
  const last = Math.max(...tokens.map((own) => own.at(-1)?.end ?? 0));
  const columnsOf = ({ start, end }: Token) =>
    starts.filter((at) => at >= start && at < end).length;
  return {
    pieces: starts.map((start, index) => text.slice(start, starts[index + 1] ?? last).trim()),
    sentences,
    rows: tokens.map((own) => own.map((token) => ({ token, columns: columnsOf(token) }))),
  };
}

/** @param results each model's sentences for `text` */
export function align(text: string, results: readonly Sentence[][]): Passage[] {
  const ends = (results[0] ?? [])
    .map(endOf)
    .filter((end) => results.every((own) => own.some((sentence) => endOf(sentence) === end)));
  return ends.map((end, index) => {
    const isInside = (sentence: Sentence) =>
      endOf(sentence) > (ends[index - 1] ?? -1) && endOf(sentence) <= end;
    return passageOf(
      text,
      results.map((own) => own.filter(isInside)),
    );
  });
}
