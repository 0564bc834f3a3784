// Says in plain words how the decoders came to differ.
import type { Analysis, Disagreement } from "../../api/engine.ts";
import { quote } from "../parts/marks.ts";
import { keptWidth } from "./decoder-rows.ts";

export interface Outcome {
  words: readonly string[];
  greedy: readonly string[];
  viterbi: readonly string[];
  width: number;
  /** Absent if all agree. */
  disagreement?: Disagreement;
}

export function verdict({ words, greedy, viterbi, width, disagreement }: Outcome): string {
  const { greedyLeftAt: left = null, beamLostAt: lost = null, leastWidth } = disagreement ?? {};
  if (left === null && lost === null) return "All three decoders agree on the best path.";
  const ofGreedy =
    left === null
      ? "Greedy found the best path."
      : `Greedy chose ${greedy[left]!} at ${quote(words[left]!)} and could not go back; ` +
        `the best path has ${viterbi[left]!} there.`;
  if (lost === null) return `${ofGreedy} Beam ${width} kept that path to the end.`;
  const remedy = leastWidth
    ? `it takes a width of ${leastWidth} to keep it`
    : "even a far wider beam loses it";
  return `${ofGreedy} Beam ${width} dropped the best path at ${quote(words[lost]!)}; ${remedy}.`;
}

export function analysisVerdict(
  analysis: Analysis,
  words: readonly string[],
  width = keptWidth(analysis),
): string {
  const named = (labels: number[]) => labels.map((label) => analysis.labels[label]!);
  const { greedy, viterbi, disagreement } = analysis;
  return verdict({
    words,
    width,
    disagreement,
    greedy: named(greedy.labels),
    viterbi: named(viterbi.labels),
  });
}
