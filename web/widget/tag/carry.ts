// Pins and gold labels count tokens, so they must move when the text or its model changes. Each
// stays with its word while it fits.
import { count } from "../base/numbers.ts";
import { asKnown, readGold, unknownLabel, writeGold } from "./gold.ts";
import { type Pins, type Settings } from "./settings.ts";
import {
  countUpTo,
  editBetween,
  type TaggedText,
  type TextEdit,
  type Word,
  wordAt,
} from "./tagged-text.ts";

export interface Carried {
  pins: Pins;
  gold: string;
  /** What did not fit, such as "2 gold labels and 1 pin". */
  lost: string;
}

/** In characters. A word is still that word after an edit this small: a typo is being mended. */
const longestTyping = 3;

/** The index of the token that holds a character. */
function tokenAt(tagged: TaggedText, offset: number): number | undefined {
  const sentence = countUpTo(tagged.ends, offset);
  const tokens = tagged.sentences[sentence]?.by("viterbi").tokens ?? [];
  const own = offset - tagged.ends[sentence]! + (tagged.sentences[sentence]?.end ?? 0);
  const token = tokens.findIndex(({ start, end }) => start <= own && own < end);
  return token < 0 ? undefined : tagged.firstTokens[sentence]! + token;
}

/** The token that a word has become: the one that holds the last of its characters to survive. */
function follow(word: Word, edit: TextEdit, tagged: TaggedText): number | undefined {
  const { start, oldEnd, newEnd } = edit;
  const last = word.end > oldEnd ? word.end - 1 + newEnd - oldEnd : Math.min(word.end, start) - 1;
  if (word.end <= oldEnd && last < word.start) return undefined;
  const token = tokenAt(tagged, last);
  const size = oldEnd + newEnd - 2 * start;
  const isTyping = size > 0 && size <= longestTyping;
  return token !== undefined && (isTyping || wordAt(tagged, token)!.text === word.text)
    ? token
    : undefined;
}

export function carry(
  { pins, gold }: Pick<Settings, "pins" | "gold">,
  old: TaggedText,
  tagged: TaggedText,
): Carried {
  const edit = editBetween(old.text, tagged.text);
  const known = tagged.info.labels;
  const isNewModel = old.info !== tagged.info;
  const tokensOf = (sentence: number) =>
    Array.from(
      { length: old.sentences[sentence]!.tokenCount },
      (_, at) => old.firstTokens[sentence]! + at,
    );

  // Of a sentence that was replaced, a full stop or a "the" may survive by chance.
  const targets = new Map<number, (number | undefined)[]>();
  const targetOf = (token: number) => {
    const sentence = wordAt(old, token)?.sentence;
    if (sentence === undefined) return undefined;
    if (!targets.has(sentence)) {
      const found = tokensOf(sentence).map((own) => follow(wordAt(old, own)!, edit, tagged));
      const survivors = found.filter((target) => target !== undefined).length;
      const isReplaced = 2 * survivors <= found.length && edit.newEnd > edit.start;
      targets.set(sentence, isReplaced ? [] : found);
    }
    return targets.get(sentence)![token - old.firstTokens[sentence]!];
  };

  const movedPins: Pins = {};
  for (const [token, label] of Object.entries(pins)) {
    const [target, spelt] = [targetOf(Number(token)), asKnown(label, known)];
    if (target !== undefined && known.includes(spelt)) movedPins[target] ??= spelt;
  }

  const { labels, misfit } = readGold(old, gold);
  const given = [...labels.keys()].filter((token) => labels[token] !== unknownLabel);
  // A sentence's "O"s are of no use once its other labels are of a set that the model lacks.
  const foreign = new Set(
    given
      .filter((token) => isNewModel && !known.includes(asKnown(labels[token]!, known)))
      .map((token) => wordAt(old, token)!.sentence),
  );
  const movedGold: (string | undefined)[] = [];
  for (const token of given) {
    const target = targetOf(token);
    if (target !== undefined && !foreign.has(wordAt(old, token)!.sentence))
      movedGold[target] ??= labels[token];
  }

  const losses = [
    [given.length - movedGold.filter(Boolean).length, "gold label"],
    [Object.keys(pins).length - Object.keys(movedPins).length, "pin"],
  ] as const;
  return {
    pins: movedPins,
    // Labels that fitted no text may be waiting for this one.
    gold: misfit ? gold : (writeGold(movedGold, tagged) ?? ""),
    lost: losses.flatMap(([amount, noun]) => (amount > 0 ? count(amount, noun) : [])).join(" and "),
  };
}
