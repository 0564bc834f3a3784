// A perceptron, with or without a margin, taken through a corpus one sentence at a time.
import "../../figures/rows.ts";

import { css, html, nothing } from "lit";

import { type Labelled, type Lessons, type Tables, workLesson } from "../../../api/engine.ts";
import { count } from "../../base/numbers.ts";
import { corpusLabel, type Part, partsOf, sentencesOf, zerosFor } from "../corpus.ts";
import { decimal, type Lesson, numberIn, scrolling, slider, stepper, textBox } from "../lesson.ts";

const corpus = `cats/Noun fish/Verb
cats/Noun eat/Verb fish/Noun
fish/Noun eat/Verb
eat/Verb fish/Noun`;

const steps = { name: "step", least: 1, most: 24 };
const margins = { name: "margin", least: 0, most: 5 };

type Visit = ReturnType<Lessons["marginStep"]> & {
  sentence: Labelled;
  before: Tables;
  isUpdate: boolean;
  /** How often gold's path and the rival's use each part. */
  counts: Tables[];
};

const styles = css`
  .visits {
    letter-spacing: 0.1em;
    overflow-wrap: anywhere;
  }
  .visits u {
    text-decoration-thickness: 3px;
    text-underline-offset: 0.3em;
  }
  .paths {
    flex: 1 1 16em;
  }
  .moves {
    background: var(--panel);
    font-weight: 600;
  }
`;

async function visit(before: Tables, sentence: Labelled, margin: number): Promise<Visit> {
  const step = await workLesson("marginStep", before, sentence, margin);
  const counting = [sentence.labels, step.rival].map(
    async (labels) => (await workLesson("countHmm", before, [{ ...sentence, labels }], 0)).counts,
  );
  const isUpdate = step.rival.join(" ") !== sentence.labels.join(" ");
  return { ...step, sentence, before, isUpdate, counts: await Promise.all(counting) };
}

function table({ before, tables, counts }: Visit, rivalName: string) {
  const row = (part: Part) =>
    html`<tr class=${part.in(before) === part.in(tables) ? "" : "moves"}>
      <th scope="row" class="words ${part.tint}">${part.name}</th>
      <td>${decimal(part.in(before), 0)}</td>
      <td class="tint-gold">${part.in(counts[0]!) || ""}</td>
      <td class="tint-guess">${part.in(counts[1]!) || ""}</td>
      <td>${decimal(part.in(tables), 0)}</td>
    </tr>`;
  const used = partsOf(before).filter((part) => counts.some((own) => part.in(own) > 0));
  return html`<table class="sums">
    <thead>
      <tr>
        <th class="words">feature</th>
        <th>weight</th>
        <th class="tint-gold">+ gold</th>
        <th class="tint-guess">− ${rivalName.toLowerCase()}</th>
        <th>= new</th>
      </tr>
    </thead>
    ${used.map(row)}
  </table>`;
}

const lesson: Lesson<Visit[]> = {
  defaults: { corpus },
  drawingOnly: ["step"],
  styles,
  async compute(state) {
    const sentences = await sentencesOf(state.corpus);
    const visits: Visit[] = [];
    while (visits.length < steps.most) {
      const before = visits.at(-1)?.tables ?? zerosFor(sentences, "log");
      const sentence = sentences[visits.length % sentences.length]!;
      visits.push(await visit(before, sentence, numberIn(state, margins)));
    }
    return visits;
  },
  controls: (panel) => [
    textBox(corpusLabel, "corpus", panel),
    panel.state.margin ? slider("Margin, m", margins, panel) : nothing,
  ],
  draw(visits, panel) {
    const now = visits[numberIn(panel.state, steps) - 1]!;
    const { sentence, rival, goldScore, rivalScore } = now;
    const hasMargin = Boolean(panel.state.margin);
    const name = hasMargin ? "Rival" : "Guess";
    const cells = rival.map((label, at) => ({ label, differs: label !== sentence.labels[at] }));
    const rows = [
      {
        name: "Gold",
        cells: sentence.labels.map((label) => ({ label })),
        score: decimal(goldScore, 0),
      },
      { name, cells, score: decimal(rivalScore, 0) },
    ];
    const mark = (one: Visit) => {
      const sign = one.isUpdate ? "●" : "○";
      return one === now ? html`<u>${sign}</u>` : sign;
    };
    const updates = count(visits.filter(({ isUpdate }) => isUpdate).length, "update");
    return html`${stepper("Step", steps, panel)}
      <p>
        <span class="visits" aria-hidden="true">${visits.map(mark)}</span>
        <span class="hint">${updates} (●) in ${steps.most} steps</span>
      </p>
      <trellis-figure name="perceptron">
        <div class="abreast">
          <div class="paths">
            <trellis-rows .words=${sentence.words} .rows=${rows}></trellis-rows>
            <p role="status">
              ${now.isUpdate ? `${hasMargin ? "With its bonus, the rival wins" : "The guess is wrong"}: update.` : "Gold wins: no change."}
            </p>
          </div>
          ${scrolling(table(now, name))}
        </div>
      </trellis-figure>`;
  },
};

export default lesson;
