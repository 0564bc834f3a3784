// The three decoders' results, as rows for <trellis-rows>.
import type { Analysis, Path, Sentence } from "../../api/engine.ts";
import { formatScore, type Notation } from "../base/numbers.ts";
import { decoderName, type Tone } from "../parts/marks.ts";
import type { Cell, Row } from "./rows.ts";

export const tones: readonly Tone[] = ["greedy", "beam", "viterbi"];

/** A path's labels, marked where they leave Viterbi's or break the scheme. */
export function pathCells(analysis: Analysis, path: Path): Cell[] {
  return analysis.viterbi.labels.map((best, token) => {
    const label = path.labels[token];
    if (label === undefined)
      return { label: "–", note: token === path.labels.length ? "stuck" : "" };
    return {
      label: analysis.labels[label]!,
      differs: label !== best,
      illegal: path.illegal.includes(token),
    };
  });
}

/** The most paths that an analysis's beam kept: its width, unless there were fewer paths. */
export function keptWidth({ beam }: Analysis): number {
  return Math.max(1, ...beam.steps.map((step) => step.filter(({ kept }) => kept).length));
}

export function analysisRows(
  analysis: Analysis,
  notation?: Notation,
  width = keptWidth(analysis),
): Row[] {
  return tones.map((tone) => ({
    name: decoderName(tone, width),
    tone,
    cells: pathCells(analysis, analysis[tone]),
    score: formatScore(analysis[tone].score, notation),
  }));
}

export function sentenceRows(by: (tone: Tone) => Sentence, width: number): Row[] {
  return tones.map((tone) => ({
    name: decoderName(tone, width),
    tone,
    cells: by(tone).tokens.map(({ label, illegal }, token) => ({
      label,
      differs: label !== by("viterbi").tokens[token]!.label,
      illegal,
    })),
    score: formatScore(by(tone).score),
  }));
}

/** Rows of the decoders under a row of gold labels, with each mistake named for its cause. */
export function withGold(
  rows: readonly Row[],
  gold: readonly string[],
  analysis?: Analysis,
): Row[] {
  const judged = rows.map((row) => {
    const mistakes = row.tone && analysis?.[row.tone].againstGold?.mistakes;
    const cells = row.cells.map((cell, token) => {
      const mistake = mistakes?.[token];
      // A label that is pinned is neither the search's doing nor the model's.
      return mistake ? { ...cell, note: `✗ ${cell.note ?? mistake}` } : cell;
    });
    return { ...row, cells };
  });
  const score = analysis?.gold && formatScore(analysis.gold.score);
  return [{ name: "Gold", cells: gold.map((label) => ({ label })), score }, ...judged];
}
