// Pins hold a token to a label. Each sentence that has any is decoded again by itself, so a pin that
// cannot hold spoils nothing else.
import type { RemoteTagger, Sentence } from "../../api/engine.ts";
import { count } from "../base/numbers.ts";
import { quote } from "../parts/marks.ts";
import type { Pins } from "./settings.ts";
import { type TaggedSentence, type TaggedText, tagStretch, wordAt } from "./tagged-text.ts";

export interface Refusal {
  message: string;
  /** The pins at fault, by their tokens' indices in the whole text. */
  tokens: number[];
  /** Whether it is the scheme's constraints that forbid them. */
  isIllegal?: boolean;
}

const pinnedBefore = new WeakMap<TaggedSentence, { key: string; pinned?: TaggedSentence }>();

/** Undefined if no path has these pins. */
async function pinSentence(tagger: RemoteTagger, tagged: TaggedText, index: number, pins: Pins) {
  const [free, key] = [tagged.sentences[index]!, JSON.stringify(pins)];
  if (pinnedBefore.get(free)?.key !== key) {
    const { ends } = tagged;
    const [pinned] = await tagStretch(
      tagger,
      tagged,
      ends[index - 1] ?? 0,
      [ends[index]!],
      pins,
    ).catch(() => []);
    pinnedBefore.set(free, { key, pinned });
  }
  return pinnedBefore.get(free)!.pinned;
}

function noPath(tagged: TaggedText, pins: Pins, tokens: number[]): Refusal {
  const { scheme } = tagged.info;
  const wishes = tokens.map((token) => `${quote(wordAt(tagged, token)!.text)} as ${pins[token]!}`);
  const isIllegal = tagged.constraints && scheme !== "none";
  const rule =
    scheme === "iob2"
      ? "an I- label must follow a B- or I- label of its own type"
      : `the labels must follow ${scheme.toUpperCase()}`;
  return {
    message: `No path has ${wishes.join(" and ")}${isIllegal ? `: ${rule}` : ""}.`,
    tokens,
    isIllegal,
  };
}

/** The text's sentences under those pins that can hold, and why the others cannot. */
export async function applyPins(
  tagger: RemoteTagger,
  tagged: TaggedText,
  pins: Pins,
): Promise<{ sentences: readonly TaggedSentence[]; refusals: Refusal[] }> {
  const refusals: Refusal[] = [];
  const bySentence = new Map<number, number[]>();
  for (const token of Object.keys(pins).map(Number)) {
    const [word, label] = [wordAt(tagged, token), pins[token]!];
    const refuse = (message: string) => refusals.push({ message, tokens: [token] });
    if (!word)
      refuse(
        `A pin to ${label} lies past the text, which has ${count(tagged.firstTokens.at(-1)!, "token")}.`,
      );
    else if (!tagged.info.labels.includes(label))
      refuse(`${quote(word.text)} is pinned to ${label}, a label that this model lacks.`);
    else bySentence.set(word.sentence, [...(bySentence.get(word.sentence) ?? []), token]);
  }
  let { sentences } = tagged;
  for (const [index, tokens] of bySentence) {
    const own = tokens.map((token) => [token - tagged.firstTokens[index]!, pins[token]!] as const);
    const pinned = await pinSentence(tagger, tagged, index, Object.fromEntries(own));
    if (pinned) sentences = sentences.with(index, pinned);
    else refusals.push(noPath(tagged, pins, tokens));
  }
  return { sentences, refusals };
}

/**
 * Marks what is pinned, and takes its confidence away: the model is sure of a pinned label only
 * because it was given no choice.
 */
export function markPins<Marked extends Pick<Sentence, "tokens" | "spans">>(
  sentence: Marked,
  pins: Pins,
): Marked {
  const pinned = sentence.tokens.filter((_, token) => token in pins);
  const mark = <Part extends { start: number; end: number; confidence?: number }>(
    part: Part,
  ): Part => {
    if (!pinned.some(({ start }) => start >= part.start && start < part.end)) return part;
    const marked = { ...part, pinned: true };
    delete marked.confidence;
    return marked;
  };
  return { ...sentence, tokens: sentence.tokens.map(mark), spans: sentence.spans.map(mark) };
}
