// The previous label that a greedy tagger is shown in training, and the one that it really meets.
import "../../figures/rows.ts";

import { html } from "lit";

import type { Labelled } from "../../../api/engine.ts";
import { count } from "../../base/numbers.ts";
import { legend } from "../../compare/legend.ts";
import type { Row } from "../../figures/rows.ts";
import { loadModel } from "../../models/models.ts";
import { sentencesOf } from "../corpus.ts";
import { type Lesson, textBox } from "../lesson.ts";

type Walked = Labelled & { guesses: string[] };

function rowsOf({ labels, guesses }: Walked): Row[] {
  const row = (name: string, own: readonly string[], right: readonly string[]) => ({
    name,
    cells: own.map((label, at) => ({ label, differs: label !== right[at] })),
  });
  const [goldBefore, ownBefore] = [labels, guesses].map((own) => ["start", ...own.slice(0, -1)]);
  return [
    row("Gold", labels, labels),
    row("Greedy", guesses, labels),
    row("Trained after", goldBefore!, goldBefore!),
    row("Used after", ownBefore!, goldBefore!),
  ];
}

const lesson: Lesson<Walked> = {
  defaults: {},
  async compute({ model = "", text }) {
    const [sentence] = await sentencesOf(text);
    const { tokens } = await (
      await loadModel(model)
    ).tagTokens(sentence!.words, { decoder: "greedy" });
    return { ...sentence!, guesses: tokens.map(({ label }) => label) };
  },
  controls: (panel) => textBox("One sentence with its gold labels, as word/LABEL", "text", panel),
  draw(walked) {
    const rows = rowsOf(walked);
    const surprises = rows.at(-1)!.cells.filter(({ differs }) => differs).length;
    return html`<trellis-figure name="roll-in">
      <trellis-rows .words=${walked.words} .rows=${rows}></trellis-rows>
      ${legend([...walked.labels, ...walked.guesses])}
      <p role="status">At ${count(surprises, "token")} the tagger follows a mistake of its own.</p>
    </trellis-figure>`;
  },
};

export default lesson;
