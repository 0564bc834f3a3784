import type { Packed, Sentence, Span, Token } from "./types/tagging.ts";

// Each object is made by one literal, so that all of a kind share a shape and stay fast.

function unpackTokens(text: string, packed: Packed, first: number, end: number): Token[] {
  const { tokenStarts, tokenEnds, labels, labelNames, tokenConfidences } = packed;
  const tokens = new Array<Token>(end - first);
  for (let index = first; index < end; ++index) {
    const start = tokenStarts[index]!;
    const stop = tokenEnds[index]!;
    const word = text.slice(start, stop);
    const label = labelNames[labels[index]!]!;
    const confidence = tokenConfidences?.[index] ?? NaN;
    tokens[index - first] = Number.isNaN(confidence)
      ? { text: word, start, end: stop, label }
      : { text: word, start, end: stop, label, confidence };
  }
  return tokens;
}

function unpackSpans(text: string, packed: Packed, first: number, end: number): Span[] {
  const { tokenStarts, tokenEnds, spanFirstTokens, spanEndTokens, spanConfidences } = packed;
  const spans = new Array<Span>(end - first);
  for (let index = first; index < end; ++index) {
    const start = tokenStarts[spanFirstTokens[index]!]!;
    const stop = tokenEnds[spanEndTokens[index]! - 1]!;
    const words = text.slice(start, stop);
    const type = packed.typeNames[packed.spanTypes[index]!]!;
    spans[index - first] = packed.spanPatterns?.[index]
      ? { text: words, start, end: stop, type, pattern: true }
      : spanConfidences
        ? { text: words, start, end: stop, type, confidence: spanConfidences[index]! }
        : { text: words, start, end: stop, type };
  }
  return spans;
}

/**
 * The sentences of a packed result, as `tag` gives them.
 * @param text the text that was tagged
 * @param first the index of the first sentence wanted
 * @param end the index past the last
 */
export function unpack(text: string, packed: Packed, first = 0, end = Infinity): Sentence[] {
  const { sentenceEnds, sentenceSpanEnds, scores, illegal } = packed;
  const sentences: Sentence[] = [];
  for (let index = first; index < Math.min(end, scores.length); ++index) {
    const firstToken = index === 0 ? 0 : sentenceEnds[index - 1]!;
    const firstSpan = index === 0 ? 0 : sentenceSpanEnds[index - 1]!;
    const tokens = unpackTokens(text, packed, firstToken, sentenceEnds[index]!);
    const spans = unpackSpans(text, packed, firstSpan, sentenceSpanEnds[index]!);
    if (illegal) {
      tokens.forEach((token, offset) => {
        if (illegal[firstToken + offset]) token.illegal = true;
      });
    }
    sentences.push({ tokens, spans, score: scores[index]! });
  }
  return sentences;
}
