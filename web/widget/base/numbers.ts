/** How scores, which are logarithms, are shown: as they are, or as the weights they stand for. */
export type Unit = "log" | "probability";

export function formatScore(score: number, unit: Unit = "log"): string {
  if (unit === "probability") {
    const weight = Number(Math.exp(score).toPrecision(3));
    const isPlain = weight === 0 || (weight >= 1e-4 && weight < 1e6);
    return isPlain ? String(weight) : weight.toExponential(1).replace("-", "−");
  }
  if (score === -Infinity) return "−∞";
  return score
    .toFixed(2)
    .replace(/^-(0\.00)$/, "$1")
    .replace("-", "−");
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
