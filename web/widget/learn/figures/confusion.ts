// A classifier that has just been trained, scored on what it saw and on what it did not.
import "../../figures/heat-map.ts";

import { html } from "lit";

import { type Evaluation, loadTagger, train } from "../../../api/engine.ts";
import { points } from "../../base/format.ts";
import { count } from "../../base/numbers.ts";
import type { Grid, Place } from "../../figures/heat-map.ts";
import { chip } from "../../parts/marks.ts";
import sample from "../../train/sample.txt?raw";
import { type Lesson, numberIn, slider } from "../lesson.ts";

const heldOut = 40;
const size = { name: "size", least: 10, most: 150, step: 10 };
const mostListed = 4;

interface Tested {
  seen: Evaluation;
  unseen: Evaluation;
}

/** The chosen cell's two labels. By default it is the commonest mistake. */
function chosenPair({ confusion: { labels, counts } }: Evaluation, chosen?: string) {
  const mistakes = labels
    .flatMap((gold, row) =>
      labels.map((predicted, at) => ({ gold, predicted, times: counts[row]![at]! })),
    )
    .filter(({ gold, predicted, times }) => gold !== predicted && times > 0)
    .sort((one, other) => other.times - one.times);
  return mistakes.find(({ gold, predicted }) => `${gold} ${predicted}` === chosen) ?? mistakes[0];
}

function matrix(
  { confusion: { labels, counts } }: Evaluation,
  pair: ReturnType<typeof chosenPair>,
): Grid {
  return {
    caption: "Held-out tokens: gold labels in rows, predicted ones in columns",
    rows: labels,
    columns: labels,
    cell(row, column) {
      const times = counts[row]![column]!;
      const shade = 0.8 * Math.min(1, Math.sqrt(times / 20));
      if (row === column || times === 0) return { text: String(times || "·"), heat: shade };
      const marked = labels[row] === pair?.gold && labels[column] === pair?.predicted;
      return { text: String(times), heat: -shade, action: "List these mistakes", marked };
    },
  };
}

function mistakes({ errors }: Evaluation, pair: ReturnType<typeof chosenPair>) {
  if (!pair) return "There are no mistakes.";
  const own = errors.filter((one) => one.gold === pair.gold && one.predicted === pair.predicted);
  return html`<p>
      ${chip(pair.gold)} was taken for ${chip(pair.predicted)} ${count(pair.times, "time")}:
    </p>
    ${own.slice(0, mostListed).map((one) => html`<p class="hint">${one.before} <b>${one.text}</b> ${one.after}</p>`)}`;
}

const lesson: Lesson<Tested> = {
  defaults: {},
  drawingOnly: ["cell"],
  async compute(state) {
    const training = { content: sample, slice: [0, Math.round(numberIn(state, size))] as const };
    const { model } = await train(training, { model: "local", features: "default" });
    const tagger = await loadTagger(model);
    const seen = await tagger.evaluate(training);
    const unseen = await tagger.evaluate({ content: sample, slice: [-heldOut] }, { errors: 1000 });
    tagger.dispose();
    return { seen, unseen };
  },
  controls: (panel) => slider("Training sentences", size, panel),
  draw({ seen, unseen }, { state, change }) {
    const row = (name: string, { accuracy, f1 = 0 }: Pick<Evaluation, "accuracy" | "f1">) =>
      html`<tr>
        <th scope="row" class="words">${name}</th>
        <td>${points(accuracy)}%</td>
        <td>${points(f1)}%</td>
      </tr>`;
    const pair = chosenPair(unseen, state.cell);
    const choose = ({ detail }: CustomEvent<Place>) =>
      change({ cell: detail.map((label) => unseen.confusion.labels[label]).join(" ") });
    return html`<table class="sums">
        <thead>
          <tr>
            <th class="words">Tested on</th>
            <th>accuracy</th>
            <th>F1</th>
          </tr>
        </thead>
        ${row("its training sentences", seen)} ${row("held-out sentences", unseen)}
        ${row("the same, always O", unseen.baseline)}
      </table>
      <trellis-figure name="confusion-matrix">
        <trellis-heat-map .grid=${matrix(unseen, pair)} @trellis-cell=${choose}></trellis-heat-map>
      </trellis-figure>
      <div role="status">${mistakes(unseen, pair)}</div>`;
  },
};

export default lesson;
