// A CRF trained a step at a time, with the counts that its gradient is made of.
import { html } from "lit";

import { type Labelled, type Lessons, type Tables, workLesson } from "../../../api/engine.ts";
import { percent } from "../../base/numbers.ts";
import { sumOf } from "../../figures/equations.ts";
import { corpusLabel, type Part, partsOf, sentencesOf, zerosFor } from "../corpus.ts";
import { decimal, type Lesson, numberIn, scrolling, stepper, textBox } from "../lesson.ts";
import { plot, plotStyles } from "../plot.ts";

const steps = { name: "step", least: 0, most: 30 };
export const rate = 0.5;

type Step = ReturnType<Lessons["gradientStep"]> & { weights: Tables };

interface Run {
  sentences: Labelled[];
  history: Step[];
}

function table({ weights, observed, expected }: Step) {
  const row = (part: Part) =>
    html`<tr>
      <th scope="row" class="words ${part.tint}">${part.name}</th>
      <td>${decimal(part.in(weights))}</td>
      <td class="tint-gold">${part.in(observed)}</td>
      <td class="tint-guess">${decimal(part.in(expected))}</td>
      <td><b>${decimal(part.in(observed) - part.in(expected))}</b></td>
    </tr>`;
  return html`<table class="sums">
    <thead>
      <tr>
        <th class="words">feature</th>
        <th>weight</th>
        <th class="tint-gold">observed</th>
        <th class="tint-guess">expected</th>
        <th>gradient</th>
      </tr>
    </thead>
    ${partsOf(weights).map(row)}
  </table>`;
}

const lesson: Lesson<Run> = {
  defaults: { corpus: "cats/Noun fish/Verb\ncats/Noun eat/Verb fish/Noun" },
  drawingOnly: ["step"],
  styles: plotStyles,
  async compute(state) {
    const sentences = await sentencesOf(state.corpus);
    const history: Step[] = [];
    // The gradient grows with the corpus, so a fixed rate would overshoot on a larger one.
    const ownRate = rate / Math.max(1, sentences.flatMap(({ words }) => words).length / 5);
    for (let weights = zerosFor(sentences, "log"); history.length <= steps.most;) {
      const step = await workLesson("gradientStep", weights, sentences, ownRate);
      history.push({ ...step, weights });
      weights = step.tables;
    }
    return { sentences, history };
  },
  controls: (panel) => textBox(corpusLabel, "corpus", panel),
  draw({ sentences, history }, panel) {
    const step = numberIn(panel.state, steps);
    const curve = history.map(({ logProbabilities }) => sumOf(logProbabilities));
    const title = `Log likelihood of the gold paths: ${decimal(curve[step]!)}`;
    const chance = ({ words }: Labelled, at: number) =>
      html` “${words.join(" ")}”
        <b>${percent(Math.exp(history[step]!.logProbabilities[at]!))}</b>.`;
    return html`${stepper("Steps taken", steps, panel)}
      <p role="status">Probability of each gold path: ${sentences.map(chance)}</p>
      <trellis-figure name="gradient">
        <div class="abreast">
          ${scrolling(table(history[step]!))}
          ${plot({ title, curves: [curve], chosen: 0, step }, Math.min(panel.width, 290))}
        </div>
      </trellis-figure>`;
  },
};

export default lesson;
