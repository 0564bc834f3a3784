// The same numbers, read as a CRF's and as a MEMM's.
import "../figures/heat-map.ts";
import "../parts/figure.ts";

import { html, type TemplateResult } from "lit";

import { analyseTables, type Analysis, type Path, type Tables } from "../../api/engine.ts";
import { percent } from "../base/numbers.ts";
import { chip } from "../parts/marks.ts";

const listed = 4;

export interface Normalised {
  words: readonly string[];
  global: Analysis;
  local: Analysis;
  /** The best few paths of either, with their probabilities under both. */
  paths: { labels: string[]; global: number; local: number }[];
}

function namesOf({ labels }: Analysis, path: Path): string[] {
  return path.labels.map((label) => labels[label]!);
}

export async function normaliseBothWays(
  tables: Tables,
  words: readonly string[],
): Promise<Normalised> {
  const analyse = (normalisation: "global" | "local", gold?: string[]) =>
    analyseTables(tables, words, { normalisation, nbest: listed, gold });
  const [global, local] = await Promise.all([analyse("global"), analyse("local")]);
  const best = [...global.nbest, ...local.nbest].map((path) => namesOf(global, path).join(" "));
  const paths = [...new Set(best)].map(async (path) => {
    const labels = path.split(" ");
    const chance = async (normalisation: "global" | "local") =>
      (await analyse(normalisation, labels)).gold?.probability ?? 0;
    return { labels, global: await chance("global"), local: await chance("local") };
  });
  return { words, global, local, paths: await Promise.all(paths) };
}

function marginalsOf(caption: string, analysis: Analysis, words: readonly string[]) {
  const cell = (label: number, token: number) => {
    const share = analysis.marginals[token]![label]!;
    const marked = analysis.viterbi.labels[token] === label;
    return { text: percent(share), heat: 0.8 * share, marked };
  };
  const grid = { caption, rows: analysis.labels, columns: words, cell };
  return html`<trellis-heat-map roomy .grid=${grid}></trellis-heat-map>`;
}

export function normalisationPanel({ words, global, local, paths }: Normalised): TemplateResult {
  const [globalBest, localBest] = [global, local].map((one) => namesOf(one, one.viterbi).join(" "));
  const chance = (share: number, isBest: boolean) =>
    isBest ? html`<b>${percent(share)}</b>` : percent(share);
  const row = (path: Normalised["paths"][number]) =>
    html`<tr>
      <th scope="row" class="words">${path.labels.map((label) => html`${chip(label)} `)}</th>
      <td>${chance(path.global, path.labels.join(" ") === globalBest)}</td>
      <td>${chance(path.local, path.labels.join(" ") === localBest)}</td>
    </tr>`;
  return html`<trellis-figure name="local-and-global">
    <div class="stack">
      <p class="prose">
        A CRF divides once, by the weight of all paths. A MEMM makes the choices at each step sum to
        1, so a later word cannot take probability from an earlier choice.
        <b
          >${globalBest === localBest ? "Here they agree" : "Here they differ"} on the best path.</b
        >
      </p>
      <div class="abreast">
        <div class="scroll" tabindex="0">
          <table class="sums">
            <thead>
              <tr>
                <th class="words">Path</th>
                <th>Global (CRF)</th>
                <th>Local (MEMM)</th>
              </tr>
            </thead>
            ${paths.map(row)}
          </table>
        </div>
        ${marginalsOf("Global: each label’s chance", global, words)}
        ${marginalsOf("Local: each label’s chance", local, words)}
      </div>
    </div>
  </trellis-figure>`;
}
