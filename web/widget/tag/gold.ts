// Gold labels are one list for the whole text: alone or as word/LABEL, parted by spaces or commas,
// in any letter case. "?" is a label that is not known, and the list may stop at any sentence's end.
import { count } from "../base/numbers.ts";
import { readList } from "../base/state.ts";
import { quote } from "../parts/marks.ts";
import { countUpTo, type TaggedText, wordAt } from "./tagged-text.ts";

export const unknownLabel = "?";

export interface Gold {
  /** By the token's index in the whole text, as far as they go. None if their number is wrong. */
  labels: readonly string[];
  /** If their number is wrong: what to say, and the list as it would fit. */
  misfit?: { message: string; remedy: string; mended: string[] };
}

/** A label as the model spells it, if it has it in another case. */
export function asKnown(label: string, known: readonly string[]): string {
  if (known.includes(label)) return label;
  return known.find((name) => name.toLowerCase() === label.toLowerCase()) ?? label;
}

function misfitOf(tagged: TaggedText, entries: string[]): Gold["misfit"] {
  const { firstTokens } = tagged;
  const tokens = firstTokens.at(-1)!;
  const counts = `${count(entries.length, "gold label")} for ${count(tokens, "token")}`;
  const next = wordAt(tagged, entries.length);
  if (!next) {
    const message = `${counts}: there are ${entries.length - tokens} too many.`;
    return { message, remedy: "Drop the extra labels", mended: entries.slice(0, tokens) };
  }
  const missing = Array<string>(firstTokens[next.sentence + 1]! - entries.length).fill(
    unknownLabel,
  );
  return {
    message: `${counts}: they run out at ${quote(next.text)}. Punctuation marks are tokens too.`,
    remedy: "Mark the rest as unknown",
    mended: [...entries, ...missing],
  };
}

export function readGold(tagged: TaggedText, typed: string): Gold {
  if (typed.trim() === "") return { labels: [] };
  const { firstTokens, info } = tagged;
  // A comma may also be a label or a word, so it parts labels only where that makes them fit.
  const readings = [readList(typed), typed.trim().split(/\s+/)].sort((a, b) => b.length - a.length);
  const endsSentence = ({ length }: string[]) =>
    firstTokens[countUpTo(firstTokens, length) - 1] === length;
  const entries =
    readings.find(({ length }) => length === firstTokens.at(-1)) ??
    (endsSentence(readings[0]!) ? readings[0] : undefined);
  if (!entries) return { labels: [], misfit: misfitOf(tagged, readings[0]!) };
  const labels = entries.map((entry, token) => {
    if (entry === unknownLabel) return entry;
    const prefix = entry.includes("/") && `${wordAt(tagged, token)!.text}/`;
    return asKnown(
      prefix && entry.startsWith(prefix) ? entry.slice(prefix.length) : entry,
      info.labels,
    );
  });
  return { labels };
}

/** The list up to the end of the last sentence that has a label. It may have holes. */
export function writeGold(
  labels: readonly (string | undefined)[],
  { firstTokens }: TaggedText,
): string | undefined {
  const last = labels.findLastIndex((label = unknownLabel) => label !== unknownLabel);
  if (last < 0) return undefined;
  const length = firstTokens[countUpTo(firstTokens, last)]!;
  return Array.from({ length }, (_, token) => labels[token] ?? unknownLabel).join(" ");
}

/** One sentence's labels, if it has any. */
export function goldOf(
  { labels }: Gold,
  { firstTokens }: TaggedText,
  index: number,
): string[] | undefined {
  const own = labels.slice(firstTokens[index], firstTokens[index + 1]);
  return own.some((label) => label !== unknownLabel) ? own : undefined;
}

/** Only a sentence whose labels are all known can be scored. */
export function isComplete(labels?: string[]): labels is string[] {
  return labels !== undefined && !labels.includes(unknownLabel);
}
