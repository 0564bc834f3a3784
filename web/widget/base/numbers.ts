/** How scores, which are logarithms, are shown: as they are, or as the weights they stand for. */
export type Unit = "log" | "probability";

export interface Notation {
  unit: Unit;
  /** Significant digits of a weight, or decimals of a logarithm. */
  digits: number;
  /** Writes 1.50 and not 1.5, so that columns line up. */
  isPadded?: boolean;
}

/** For a trained model's scores. */
export const modelNotation: Notation = { unit: "log", digits: 2, isPadded: true };

/**
 * Rounds as on paper, with a half going up. 0.12345 comes back from its logarithm as
 * 0.1234499999999, so the digits that are only noise go first.
 */
function roundOnPaper(value: number): number {
  return Math.sign(value) * Math.round(Number(Math.abs(value).toPrecision(12)));
}

/** A weight as `whole` × 10 ^ `power`. The weight itself may be too small for a double. */
function roundWeight(score: number, digits: number): { whole: number; power: number } {
  const magnitude = Math.floor(score / Math.LN10);
  // A number that is written in full keeps all the digits before its point.
  const power = Math.min(magnitude - digits + 1, magnitude < 6 ? 0 : Infinity);
  return { whole: roundOnPaper(Math.exp(score - power * Math.LN10)), power };
}

/** The score that a reader would take formatScore()'s text for. */
export function asPrinted(score: number, { unit, digits }: Notation): number {
  if (!Number.isFinite(score)) return score;
  if (unit === "log") return roundOnPaper(score * 10 ** digits) / 10 ** digits;
  const { whole, power } = roundWeight(score, digits);
  return Math.log(whole) + power * Math.LN10;
}

function spellScore(score: number, notation: Notation): string {
  const { unit, digits, isPadded } = notation;
  if (score === -Infinity) return unit === "log" ? "-∞" : "0";
  if (unit === "log") {
    const rounded = asPrinted(score, notation) + 0;
    const fixed = rounded.toFixed(digits);
    return isPadded ? fixed : fixed.replace(/\.?0+$/, "");
  }
  const { whole, power } = roundWeight(score, digits);
  const [mantissa, shift] = whole.toExponential().split("e");
  const exponent = power + Number(shift);
  const written = `${mantissa!}e${exponent}`;
  return exponent >= -4 && exponent < 6 ? String(Number(written)) : written;
}

/** Rounds once. Pass it the score itself, never a rounded one. */
export function formatScore(score: number, notation = modelNotation): string {
  return spellScore(score, notation).replace("-", "−");
}

/** A share from 0 to 1. What is merely close to either end is not rounded to it. */
export function percent(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  if (share < 1 && share >= 0.995) return ">99%";
  return `${Math.round(share * 100)}%`;
}

/** Such as "1 token" or "1,200 tokens". */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

export function fileSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
