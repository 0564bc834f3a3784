// Arithmetic that a reader can check. Operands rounded like the result often miss its last digit
// (0.3333 × 3 is not 1), so they are given as many more digits as the equation needs.
import { asPrinted, formatScore, type Notation } from "../base/numbers.ts";

/** Maps an operand's score to the score of its printed text. */
export type Reading = (score: number) => number;

/** Beyond these, a weight's digits are the noise of its logarithm. */
const mostDigits = 11;

export function sumOf(numbers: readonly number[]): number {
  return numbers.reduce((sum, number) => sum + number, 0);
}

/** The score of the summed weights. */
export function logSumExp(scores: readonly number[]): number {
  const top = Math.max(...scores);
  return top === -Infinity ? top : top + Math.log(sumOf(scores.map((one) => Math.exp(one - top))));
}

/** A printed result, and how a reader would get it from the printed operands. */
export interface Claim {
  result: number;
  redo: (read: Reading) => number;
}

/** The notation for the operands: that of the results, or longer, so that every claim holds. */
export function operandNotation(
  claims: readonly Claim[],
  notation: Notation,
  ofResults = notation,
): Notation {
  for (let { digits } = notation; ; ++digits) {
    const longer = { ...notation, digits };
    const holds = ({ result, redo }: Claim) =>
      formatScore(
        redo((score) => asPrinted(score, longer)),
        ofResults,
      ) === formatScore(result, ofResults);
    if (digits >= mostDigits || claims.every(holds)) return longer;
  }
}

/** The product of some weights, which in logs is a sum. */
export function product(scores: readonly number[], notation: Notation): string {
  const shown = scores.map((score) => formatScore(score, notation));
  return notation.unit === "log" ? shown.join(" + ").replaceAll("+ −", "− ") : shown.join(" × ");
}

/** Such as "0.6 × 0.5 = 0.3". A single factor is written once. */
export function productEquation(
  scores: readonly number[],
  result: number,
  notation: Notation,
): string {
  const claim = { result, redo: (read: Reading) => sumOf(scores.map(read)) };
  const shown = formatScore(result, notation);
  if (scores.length === 1) return shown;
  return `${product(scores, operandNotation([claim], notation))} = ${shown}`;
}

/** Such as "(6 × 4 + 4 × 9) × 1 = 60". Products that are 0 are left out, unless all are. */
export function sumEquation(
  products: readonly number[][],
  factor: number | undefined,
  result: number,
  notation: Notation,
): string {
  const possible = products.filter((scores) => !scores.includes(-Infinity));
  const terms = possible.length > 0 ? possible : products;
  const factors = factor === undefined ? [] : [factor];
  if (terms.length === 1) return productEquation([...terms[0]!, ...factors], result, notation);
  const redo = (read: Reading) =>
    logSumExp(terms.map((scores) => sumOf(scores.map(read)))) + read(factor ?? 0);
  const longer = operandNotation([{ result, redo }], notation);
  const written = terms.map((scores) => product(scores, longer));
  const isLog = notation.unit === "log";
  const sum = isLog ? `log(exp(${written.join(") + exp(")}))` : written.join(" + ");
  const last = formatScore(factor ?? 0, longer);
  const times = isLog ? `${sum} + ${last}`.replace("+ −", "− ") : `(${sum}) × ${last}`;
  return `${factor === undefined ? sum : times} = ${formatScore(result, notation)}`;
}

/** Such as "36 / 94 = 0.383". The share is a probability, whatever the unit of its operands. */
export function ratioEquation(above: readonly number[], below: number, notation: Notation): string {
  const result = sumOf(above) - below;
  const ofResult: Notation = { ...notation, unit: "probability" };
  const redo = (read: Reading) => sumOf(above.map(read)) - read(below);
  const longer = operandNotation([{ result, redo }], notation, ofResult);
  const ratio =
    notation.unit === "log"
      ? `exp(${product([...above, -below], longer)})`
      : `${product(above, longer)} / ${formatScore(below, longer)}`;
  return `${ratio} = ${formatScore(result, ofResult)}`;
}
