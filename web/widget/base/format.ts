import type { SpanScores } from "../../api/engine.ts";

export function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** Labels parted by spaces or commas. A comma that stands alone is a label, as in the Penn set. */
export function labelsOf(text: string): string[] {
  return wordsOf(text).flatMap((word) => (word === "," ? word : word.split(",").filter(Boolean)));
}

/** A share from 0 to 1 as points out of 100, as papers print scores. */
export function points(share: number | undefined, digits = 1): string {
  return share === undefined ? "" : (100 * share).toFixed(digits);
}

/** Precision, recall and F1 as points. One that would divide by zero is a dash. */
export function spanPoints(
  { gold, predicted, precision, recall, f1 }: SpanScores,
  digits?: number,
): Record<"precision" | "recall" | "f1", string> {
  const shown = (share: number, outOf: number) => (outOf > 0 ? points(share, digits) : "–");
  return {
    precision: shown(precision, predicted),
    recall: shown(recall, gold),
    f1: shown(f1, gold + predicted),
  };
}
