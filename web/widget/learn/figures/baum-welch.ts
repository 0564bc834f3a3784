// Baum-Welch on sentences without labels, from three random starts.
import "../../figures/heat-map.ts";

import { html } from "lit";

import { baumWelchStep, type Tables } from "../../../api/engine.ts";
import { wordsOf } from "../../base/format.ts";
import { sumOf } from "../../figures/equations.ts";
import { segmented } from "../../parts/controls.ts";
import { zerosFor } from "../corpus.ts";
import { decimal, folded, type Lesson, numberIn, stepper, textBox } from "../lesson.ts";
import { plot, plotStyles } from "../plot.ts";

const text = `the dog sees a cat
a cat sees the bird
the bird eats
a dog eats
the cat likes the dog
a bird likes a cat
the cat eats a bird
the dog sees`;

const steps = { name: "step", least: 0, most: 30 };
const seeds = { name: "seed", least: 1, most: 1e6 };
const starts = ["0", "1", "2"].map((id) => ({ id, name: `Start ${Number(id) + 1}` }));
const labels = ["A", "B", "C"];

/** The tables at each step, from step 0. */
type Run = { tables: Tables; logLikelihood: number }[];

/** Park and Miller's generator, so that an address gives everyone the same starts. */
function randomTables(shape: Tables, seed: number): Tables {
  let last = seed * 7919;
  const row = (cells: readonly number[]) => {
    const drawn = cells.map(() => (last = (last * 48_271) % 2_147_483_647));
    return drawn.map((amount) => amount / sumOf(drawn));
  };
  const [transitions, emissions] = [shape.transitions.map(row), shape.emissions.map(row)];
  return { ...shape, start: row(shape.start!), transitions, emissions };
}

async function learn(start: Tables, sentences: string[][]): Promise<Run> {
  const run: Run = [];
  for (let tables = start; run.length <= steps.most;) {
    const step = await baumWelchStep(tables, sentences);
    run.push({ tables, logLikelihood: step.logLikelihoodBefore });
    tables = step.tables;
  }
  return run;
}

function heatMap(
  tint: string,
  caption: string,
  columns: readonly string[],
  rows: Tables["emissions"],
) {
  const cell = (row: number, column: number) => {
    const share = rows[row]![column]!;
    return { text: share < 0.005 ? "·" : decimal(share).replace(/^0/, ""), heat: Math.sqrt(share) };
  };
  return html`<trellis-heat-map
    class=${tint}
    .grid=${{ caption, rows: labels, columns, cell }}
  ></trellis-heat-map>`;
}

const lesson: Lesson<Run[]> = {
  defaults: { text, seed: "1" },
  drawingOnly: ["step", "start"],
  styles: plotStyles,
  compute(state) {
    const lines = (state.text ?? "").split("\n").map(wordsOf);
    const sentences = lines.filter(({ length }) => length > 0);
    if (sentences.length === 0) throw new Error("Type a few sentences.");
    const shape = zerosFor([{ words: sentences.flat(), labels }], "probability");
    const first = numberIn(state, seeds) * starts.length;
    return Promise.all(starts.map((_, at) => learn(randomTables(shape, first + at), sentences)));
  },
  controls: (panel) =>
    folded("See or change the sentences", [
      textBox("A sentence on each line, with no labels", "text", panel),
      html`<p>
        <button @click=${() => panel.change({ seed: numberIn(panel.state, seeds) + 1 })}>
          Draw other starts
        </button>
      </p>`,
    ]),
  draw(runs, panel) {
    const chosen = numberIn(panel.state, { name: "start", least: 0, most: starts.length - 1 });
    const step = numberIn(panel.state, steps);
    const { tables, logLikelihood } = runs[chosen]![step]!;
    const curves = runs.map((run) => run.map((one) => one.logLikelihood));
    const title = `Log likelihood of the sentences: ${decimal(logLikelihood, 1)}`;
    return html`<div>
        ${segmented("Start", starts, String(chosen), (start) => panel.change({ start }))}
      </div>
      ${stepper("Step", steps, panel)}
      <trellis-figure name="baum-welch">
        <div class="stack">
          ${plot({ title, curves, chosen, step }, panel.width)}
          <div class="abreast">
            ${heatMap("tint-emission", "Emissions", tables.words, tables.emissions)}
            ${heatMap("tint-transition", "Transitions, from row to column", labels, tables.transitions)}
          </div>
        </div>
      </trellis-figure>`;
  },
};

export default lesson;
