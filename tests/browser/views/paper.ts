// Homework done the slow way, in exact whole numbers, and a pocket calculator for printed sums.

/** Every probability is a whole number of twentieths. */
export interface Homework {
  labels: string[];
  words: string[];
  sentence: number[];
  start: number[];
  transitions: number[][];
  emissions: number[][];
  stop?: number[];
}

export interface Fraction {
  above: bigint;
  below: bigint;
}

export function productOf(twentieths: readonly number[]): Fraction {
  return {
    above: twentieths.reduce((product, one) => product * BigInt(one), 1n),
    below: 20n ** BigInt(twentieths.length),
  };
}

/** Of fractions that share a denominator. */
export function totalOf(fractions: readonly Fraction[]): Fraction {
  return { ...fractions[0]!, above: fractions.reduce((sum, { above }) => sum + above, 0n) };
}

export function greatestFirst(one: Fraction, other: Fraction): number {
  return Number(other.above - one.above);
}

export function allPaths(labels: number, length: number): number[][] {
  if (length === 0) return [[]];
  return allPaths(labels, length - 1).flatMap((path) =>
    Array.from({ length: labels }, (_, label) => [...path, label]),
  );
}

/** The factors of a path's steps, from token `from` on. */
export function factorsOf(work: Homework, path: readonly number[], from = 0): number[] {
  return path.flatMap((label, token) => {
    const into = token === 0 ? work.start : work.transitions[path[token - 1]!]!;
    return token < from ? [] : [into[label]!, work.emissions[label]![work.sentence[token]!]!];
  });
}

export function weightOf(work: Homework, path: readonly number[], from = 0): Fraction {
  return productOf([...factorsOf(work, path, from), work.stop?.[path.at(-1)!] ?? 20]);
}

/** The path that a beam returns, or where it gets stuck. Ties go to the first label, then parent. */
export function beamSearch(work: Homework, width: number): { path?: number[]; stuckAt?: number } {
  const ranked = (paths: number[][], weigh: (path: number[]) => Fraction) =>
    paths
      .filter((path) => weigh(path).above > 0n)
      .sort((a, b) => greatestFirst(weigh(a), weigh(b)));
  let kept: number[][] = [[]];
  for (const token of work.sentence.keys()) {
    const extended = work.labels.flatMap((_, label) => kept.map((path) => [...path, label]));
    kept = ranked(extended, (path) => productOf(factorsOf(work, path))).slice(0, width);
    if (kept.length === 0) return { stuckAt: token };
  }
  const [path] = ranked(kept, (one) => weightOf(work, one));
  return path ? { path } : { stuckAt: work.sentence.length };
}

/** To so many significant digits, with a half going up. */
export function rounded({ above, below }: Fraction, digits: number): number {
  if (above === 0n) return 0;
  let power = 0;
  while ((above * 10n ** BigInt(power)) / below < 10n ** BigInt(digits - 1)) ++power;
  return Number(`${(2n * above * 10n ** BigInt(power) + below) / (2n * below)}e-${power}`);
}

/** Evaluates printed arithmetic, such as "log(exp(−1.2 − 3) + exp(−∞))". */
export function evaluate(printed: string): number {
  const tokens = printed.replaceAll("−", "-").match(/[\d.]+(e-?\d+)?|log|exp|\S/g)!;
  const take = (token: string) => tokens[0] === token && tokens.shift();
  const factor = (): number => {
    if (take("-")) return -factor();
    if (take("log")) return Math.log(factor());
    if (take("exp")) return Math.exp(factor());
    if (take("∞")) return Infinity;
    if (!take("(")) return Number(tokens.shift());
    const inside = sum();
    return take(")") ? inside : NaN;
  };
  const product = (left = factor()): number => {
    if (take("×")) return product(left * factor());
    return take("/") ? product(left / factor()) : left;
  };
  const sum = (left = product()): number => {
    if (take("+")) return sum(left + product());
    return take("-") ? sum(left - product()) : left;
  };
  const value = sum();
  return tokens.length === 0 ? value : NaN;
}

/** Whether the left side, rounded to the last place that the right side may have, is the right side. */
export function addsUp(equation: string, digits: number, isLog: boolean): boolean {
  const [left, right = left] = equation.split("=").map(evaluate) as [number, number?];
  if (left === right) return true;
  const place = isLog ? -digits : Math.floor(Math.log10(right)) - digits + 1;
  return Math.abs(left - right) <= 0.50001 * 10 ** place;
}
