// What stands under the trellis: the step that it shows, in words and in arithmetic.
import { css, html, nothing, type TemplateResult } from "lit";

import { count, formatScore, percent } from "../base/numbers.ts";
import { chip, quote } from "../parts/marks.ts";
import type { Scene } from "./lattice-drawing.ts";
import { candidatePath, stepTerms, type Place } from "./traces.ts";

const mostWaysIn = 5;
const mostKept = 12;
const mostCut = 3;
const longestTail = 4;

export const sumStyles = css`
  .sums .chip + .chip {
    margin-inline-start: 2px;
  }
  .sums .total {
    font-weight: 600;
  }
  .sums .lost {
    color: var(--faint);
  }
  .sums .cut-line td {
    padding-block: 0;
    border-bottom: 1.5px dashed var(--faint);
    color: var(--faint);
    font-size: 0.8em;
  }
  .sums .fate {
    font-size: 0.9em;
  }
  .arithmetic {
    container-type: inline-size;
  }
  @container (max-width: 30em) {
    .arithmetic .sums {
      font-size: 0.78em;
    }
    .arithmetic .sums :is(th, td) {
      padding-inline: 0.25em;
    }
    .arithmetic .sums thead th {
      font-size: 0.9em;
    }
    .arithmetic .sums :is(tbody th, .fate) {
      white-space: normal;
    }

    .sums .chip {
      display: inline-block;
    }
  }
  .fate .best {
    color: var(--viterbi);
  }
  .fate .result {
    color: var(--tone);
  }
`;

/** A path, extended into a place. */
interface Sum {
  path: readonly number[];
  /** The score before this step; absent at the first token. */
  before?: number;
  terms: [name: string, score: number][];
  total: number;
  isLost: boolean;
  fate?: unknown;
}

function pathChips({ analysis }: Scene, path: readonly number[], types: readonly string[]) {
  const chips = path.slice(-longestTail).map((label) => chip(analysis.labels[label]!, types));
  return html`${path.length > longestTail ? "… " : ""}${chips}`;
}

/** @param cutAt the index of the first sum under the cut line */
function sumTable(scene: Scene, types: readonly string[], sums: Sum[], cutAt = -1): TemplateResult {
  const { unit } = scene;
  const { before, terms } = sums[0]!;
  const names = [...(before === undefined ? [] : ["so far"]), ...terms.map(([name]) => name)];
  const operator = unit === "log" ? "+" : "×";
  const cutLine = html`<tr class="cut-line">
    <td class="words" colspan=${names.length + 3}>cut</td>
  </tr>`;
  const row = (sum: Sum, index: number) =>
    html`${index === cutAt ? cutLine : nothing}
      <tr class=${sum.isLost ? "lost" : ""}>
        <th scope="row" class="words">${pathChips(scene, sum.path, types)}</th>
        ${sum.before === undefined ? nothing : html`<td>${formatScore(sum.before, unit)}</td>`}
        ${sum.terms.map(([, score]) => html`<td>${formatScore(score, unit)}</td>`)}
        <td class="total">${formatScore(sum.total, unit)}</td>
        <td class="words fate">${sum.fate}</td>
      </tr>`;
  return html`<div
    class="scroll arithmetic ${scene.show}"
    tabindex="0"
    role="group"
    aria-label="Arithmetic"
  >
    <table class="sums">
      <thead>
        <tr>
          <th class="words">path</th>
          ${names.map((name, index) => html`<th>${index > 0 ? operator : ""} ${name}</th>`)}
          <th>= score</th>
          <td></td>
        </tr>
      </thead>
      <tbody>
        ${sums.map(row)}
      </tbody>
    </table>
  </div>`;
}

function searchStep(scene: Scene, tone: "greedy" | "beam", types: readonly string[]): Told {
  const { analysis, words, step: token } = scene;
  const { steps } = analysis[tone];
  const candidates = steps[token]!;
  const kept = candidates.filter((candidate) => candidate.kept).length;
  const sums = candidates.flatMap((candidate, rank): Sum[] => {
    const { parent, label, score, leadsToBest, leadsToResult } = candidate;
    const isShown = rank < kept ? rank < mostKept : rank < kept + mostCut;
    if (!isShown && !leadsToBest && !leadsToResult) return [];
    const from = steps[token - 1]?.[parent];
    const fate = html`${leadsToResult ? html`<span class="result">● wins in the end</span>` : nothing}
    ${leadsToBest ? html`<span class="best">★ best path</span>` : nothing}`;
    const terms = stepTerms(analysis, from?.label ?? -1, { token, label });
    const path = candidatePath(steps, token, rank);
    return [{ path, before: from?.score, terms, total: score, isLost: !candidate.kept, fate }];
  });
  const { greedyLeftAt, beamLostAt } = analysis.disagreement;
  const lostAt = (tone === "greedy" ? greedyLeftAt : beamLostAt) ?? Infinity;
  const word = quote(words[token]!);
  const keeps = kept === 1 ? "keeps only the top path" : `keeps the top ${kept} paths`;
  let fate = "";
  if (token === lostAt) fate = "The start of the best path is cut here, and cannot come back.";
  if (token > lostAt) fate = `The best path was lost at ${quote(words[lostAt]!)}.`;
  const cutAt = sums.findIndex((sum) => sum.isLost);
  return {
    words: `At ${word}, ${tone === "greedy" ? tone : "the beam"} ${keeps}. ${fate}`,
    sums: sumTable(scene, types, sums, cutAt),
  };
}

function viterbiStep(scene: Scene, place: Place, types: readonly string[]): Told {
  const { analysis, words, unit, step } = scene;
  const { best, backPointers } = analysis.viterbi;
  const { token, label } = place;
  const total = best[token]![label]!;
  const name = html`${chip(analysis.labels[label]!, types)} at ${quote(words[token]!)}`;
  if (total === -Infinity) return { words: html`No allowed path reaches ${name}.` };
  if (token === 0) {
    const sum = { path: [label], terms: stepTerms(analysis, -1, place), total, isLost: false };
    return { words: html`There is one way into ${name}.`, sums: sumTable(scene, types, [sum]) };
  }
  const winner = backPointers[token]![label]!;
  const ways = best[token - 1]!.map((before, previous): Sum => {
    const terms = stepTerms(analysis, previous, place);
    const isLost = previous !== winner;
    return {
      path: [previous, label],
      before,
      terms,
      total: isLost ? terms.reduce((sum, [, score]) => sum + score, before) : total,
      isLost,
      fate: isLost ? nothing : html`<span class="best">← back-pointer</span>`,
    };
  })
    .filter((way) => way.total > -Infinity)
    .sort((a, b) => Number(a.isLost) - Number(b.isLost) || b.total - a.total);
  const isTracing = step === words.length && token === step - 1;
  const isBest = label === analysis.viterbi.labels[token];
  const kept =
    ways.length === 1
      ? "There is one way"
      : `Viterbi keeps the best of ${count(ways.length, "way")}`;
  return {
    words:
      isTracing && isBest
        ? html`The last column's top score is ${formatScore(total, unit)}, for ${name}. Its
          back-pointers lead along the best path.`
        : html`${kept} into ${name}. Choose any cell to see its sum.`,
    sums: sumTable(scene, types, ways.slice(0, mostWaysIn)),
  };
}

function overview({ analysis, words, unit, chosen }: Scene, types: readonly string[]): Told {
  if (!chosen) {
    return {
      words: analysis.probabilistic
        ? "Each labelling is a path from left to right. A cell shows how likely its label is " +
          "there, over all paths."
        : "Each labelling is a path from left to right. This model gives no probabilities, so a " +
          "cell shows its token score.",
    };
  }
  const { token, label } = chosen;
  const share = percent(analysis.marginals[token]![label]!);
  const score = formatScore(analysis.node[token]![label]!, unit);
  return {
    words: html`${chip(analysis.labels[label]!, types)} at ${quote(words[token]!)} has the token
    score ${score}${analysis.probabilistic ? `, and a probability of ${share}` : ""}.`,
  };
}

export interface Told {
  words: unknown;
  sums?: TemplateResult;
}

export function tellStep(scene: Scene, types: readonly string[]): Told {
  if (scene.show === "paths") return overview(scene, types);
  if (scene.show === "viterbi") return viterbiStep(scene, scene.chosen!, types);
  return searchStep(scene, scene.show, types);
}
