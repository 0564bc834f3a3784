// The same numbers, read as a CRF's and as a MEMM's.
import "../figures/heat-map.ts";
import "../parts/figure.ts";

import { html, nothing, type TemplateResult } from "lit";

import { analyseTables, type Analysis, type Path, type Tables } from "../../api/engine.ts";
import { formatScore, type Notation } from "../base/numbers.ts";
import { productEquation, ratioEquation, sumOf } from "../figures/equations.ts";
import { stepTerms } from "../figures/traces.ts";
import { chip } from "../parts/marks.ts";

const listed = 4;

export interface Normalised {
  words: readonly string[];
  global: Analysis;
  local: Analysis;
  /** The best few paths of either. */
  paths: Path["labels"][];
}

export async function normaliseBothWays(
  tables: Tables,
  words: readonly string[],
): Promise<Normalised> {
  const analyse = (normalisation: "global" | "local") =>
    analyseTables(tables, words, { normalisation, nbest: listed, textbook: true });
  const [global, local] = await Promise.all([analyse("global"), analyse("local")]);
  const best = [...global.nbest, ...local.nbest].map(
    ({ labels }) => [labels.join(), labels] as const,
  );
  return { words, global, local, paths: [...new Map(best).values()] };
}

/** The score of each of a path's steps. Stopping counts with the last. */
function stepsOf(analysis: Analysis, path: readonly number[]): number[] {
  return path.map((label, token) => {
    const terms = stepTerms(analysis, path[token - 1] ?? -1, { token, label });
    const stop = token === path.length - 1 ? analysis.stop[label]! : 0;
    return sumOf(terms.map(([, score]) => score)) + stop;
  });
}

function marginalsOf(
  caption: string,
  analysis: Analysis,
  words: readonly string[],
  notation: Notation,
) {
  const cell = (label: number, token: number) => {
    const { forward, backward, logPartition, marginals, viterbi } = analysis;
    return {
      text: formatScore(
        forward[token]![label]! + backward[token]![label]! - logPartition,
        notation,
      ),
      heat: 0.8 * marginals[token]![label]!,
      marked: viterbi.labels[token] === label,
    };
  };
  const grid = { caption, rows: analysis.labels, columns: words, cell };
  return html`<trellis-heat-map roomy .grid=${grid}></trellis-heat-map>`;
}

/** @param digits of the probabilities, which are shown as such whatever the unit of the tables */
export function normalisationPanel(
  { words, global, local, paths }: Normalised,
  digits: number,
): TemplateResult {
  const notation: Notation = { unit: "probability", digits };
  const isBest = (analysis: Analysis, path: readonly number[]) =>
    sumOf(stepsOf(analysis, path)) > analysis.viterbi.score - 1e-10;
  const cell = (analysis: Analysis, path: readonly number[], equation: string) =>
    html`<td class="equation">${isBest(analysis, path) ? html`<b>${equation}</b>` : equation}</td>`;
  const row = (path: readonly number[]) => {
    const steps = stepsOf(local, path);
    const weight = sumOf(stepsOf(global, path));
    return html`<tr>
      <th scope="row" class="words">
        ${path.map((label) => html`${chip(global.labels[label]!)} `)}
      </th>
      ${cell(global, path, ratioEquation([weight], global.logPartition, notation))}
      ${cell(local, path, productEquation(steps, sumOf(steps), notation))}
    </tr>`;
  };
  const agree = paths.some((path) => isBest(global, path) && isBest(local, path));
  const deadEnds = html`<p class="prose hint">
    The MEMM’s paths sum to only ${formatScore(local.logPartition, notation)}. The rest of its
    probability runs into dead ends, where every way on is impossible. Its table of chances counts
    the paths that reach the end.
  </p>`;
  return html`<trellis-figure name="local-and-global">
    <div class="stack">
      <p class="prose">
        A CRF divides once, by the weight of all paths. A MEMM makes the choices at each step sum to
        1, so a later word cannot take probability from an earlier choice.
        <b>${agree ? "Here they agree" : "Here they differ"} on the best path.</b>
      </p>
      <div class="scroll" tabindex="0" role="group" aria-label="The best paths">
        <table class="sums">
          <thead>
            <tr>
              <th class="words">Path</th>
              <th>Global (CRF): weight / Z</th>
              <th>Local (MEMM): step by step</th>
            </tr>
          </thead>
          ${paths.map(row)}
        </table>
      </div>
      ${local.logPartition < -1e-10 ? deadEnds : nothing}
      <div class="abreast">
        ${marginalsOf("Global: each label’s chance", global, words, notation)}
        ${marginalsOf("Local: each label’s chance", local, words, notation)}
      </div>
    </div>
  </trellis-figure>`;
}
