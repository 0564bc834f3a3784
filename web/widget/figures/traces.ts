// Reads paths out of the decoders' traces.
import type { Analysis, Candidate } from "../../api/engine.ts";

export interface Place {
  token: number;
  label: number;
}

/** The labels of a candidate on the beam, from the start of the sentence. */
export function candidatePath(steps: Candidate[][], token: number, rank: number): number[] {
  const labels: number[] = [];
  for (; token >= 0; --token) {
    const { label, parent } = steps[token]![rank]!;
    labels[token] = label;
    rank = parent;
  }
  return labels;
}

/** The best path into a place, by its back-pointers; empty if no path leads there. */
export function viterbiPath({ viterbi }: Analysis, { token, label }: Place): number[] {
  const labels: number[] = [];
  if (viterbi.best[token]![label] === -Infinity) return labels;
  for (; token >= 0; --token) {
    labels[token] = label;
    label = viterbi.backPointers[token]![label]!;
  }
  return labels;
}

export function hasStop({ stop }: Analysis): boolean {
  return stop.some((score) => score !== 0);
}

/** The named scores that the step from `previous` into a place adds to a path. */
export function stepTerms(
  analysis: Analysis,
  previous: number,
  { token, label }: Place,
): [name: string, score: number][] {
  const { start, transitions, node, leave, stop, textbook } = analysis;
  const terms: [string, number][] = [
    token === 0 ? ["start", start[label]!] : ["transition", transitions[token]![previous]![label]!],
    [textbook ? "emission" : "token", node[token]![label]!],
  ];
  if (leave && token > 0) terms.push(["normaliser", leave[token - 1]![previous]!]);
  if (token === node.length - 1 && !textbook && hasStop(analysis))
    terms.push(["end", stop[label]!]);
  return terms;
}

/**
 * The labels worth a row when there are too many to show: those that a decoder's paths pass
 * through, then the likeliest of the rest, up to `room` rows.
 */
export function labelsInPlay(analysis: Analysis, room: number): number[] {
  const { labels, beam, greedy, viterbi, marginals } = analysis;
  const kept = beam.steps.flat().filter((candidate) => candidate.kept);
  const needed = [...viterbi.labels, ...greedy.labels, ...kept.map(({ label }) => label)];
  const inPlay = new Set(needed);
  const peaks = labels.map((_, label) => Math.max(...marginals.map((row) => row[label]!)));
  for (const label of [...labels.keys()].sort((a, b) => peaks[b]! - peaks[a]!)) {
    if (inPlay.size < room) inPlay.add(label);
  }
  return [...inPlay];
}
