// Three scores, turned into probabilities.
import { html } from "lit";

import { analyseScores } from "../../../api/engine.ts";
import { percent } from "../../base/numbers.ts";
import { chip } from "../../parts/marks.ts";
import { bar, decimal, type Lesson, numberIn, slider } from "../lesson.ts";

const labels = ["Noun", "Verb", "Adj"];
const ranges = labels.map((label) => ({
  name: label.toLowerCase(),
  least: -4,
  most: 4,
  step: 0.5,
}));

interface Shares {
  scores: number[];
  shares: number[];
  total: number;
}

/** The core's softmax: that of a sentence of one token. */
export async function softmax(names: readonly string[], scores: number[]): Promise<Shares> {
  const transitions = names.map(() => names.map(() => 0));
  const analysis = await analyseScores({ labels: names, transitions, node: [scores] });
  return { scores, shares: analysis.marginals[0]!, total: Math.exp(analysis.logPartition) };
}

const lesson: Lesson<Shares> = {
  defaults: {},
  compute: (state) =>
    softmax(
      labels,
      ranges.map((range) => numberIn(state, range)),
    ),
  controls: (panel) =>
    ranges.map((range, at) => slider(`Score of ${labels[at]!}`, range, panel, "tint-emission")),
  draw: ({ scores, shares, total }) =>
    html`<table class="sums">
      <thead>
        <tr>
          <th class="words">label</th>
          <th class="tint-emission">score</th>
          <th>exp(score)</th>
          <th class="words" colspan="2">probability</th>
        </tr>
      </thead>
      <tbody>
        ${labels.map(
          (label, at) =>
            html`<tr>
              <th scope="row" class="words">${chip(label)}</th>
              <td class="tint-emission">${decimal(scores[at]!, 1)}</td>
              <td>${decimal(shares[at]! * total)}</td>
              <td>${percent(shares[at]!)}</td>
              <td>${bar(shares[at]!)}</td>
            </tr>`,
        )}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row" class="words" colspan="2">sum</th>
          <td class="tint-future">${decimal(total)}</td>
          <td>100%</td>
          <td></td>
        </tr>
      </tfoot>
    </table>`,
};

export default lesson;
