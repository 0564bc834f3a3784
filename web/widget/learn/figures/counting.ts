// An HMM estimated from a corpus that the reader edits.
import "../../figures/heat-map.ts";

import { html } from "lit";

import { analyseTables, type Tables, workLesson } from "../../../api/engine.ts";
import { formatScore } from "../../base/numbers.ts";
import { sumOf } from "../../figures/equations.ts";
import { chip } from "../../parts/marks.ts";
import { corpusLabel, sentencesOf, zerosFor } from "../corpus.ts";
import { sentenceOf } from "../labels.ts";
import { decimal, type Lesson, numberIn, slider, textBox } from "../lesson.ts";

const corpus = `the/Det dogs/Noun chase/Verb the/Det cats/Noun
the/Det cats/Noun watch/Verb birds/Noun
birds/Noun like/Verb the/Det chase/Noun
the/Det dogs/Noun watch/Verb the/Det birds/Noun`;

const smoothing = { name: "added", least: 0, most: 2, step: 0.1 };

interface Counted {
  counts: Tables;
  tables: Tables;
  added: number;
  words: string[];
  /** Absent if the sentence is impossible. */
  best?: { labels: string[]; score: number };
}

async function bestFor(tables: Tables, words: string[]): Promise<Counted["best"]> {
  // The textbook's analysis refuses a sentence that has no path, which here is a result.
  const analysis = await analyseTables(tables, words, { textbook: true }).catch(() => undefined);
  if (!analysis || analysis.viterbi.score === -Infinity) return undefined;
  const { labels, score } = analysis.viterbi;
  return { labels: labels.map((label) => tables.labels[label]!), score };
}

function heatMap({ counts, tables, added }: Counted, name: "transition" | "emission") {
  const { labels, words } = tables;
  const rowsOf = ({ start, transitions, emissions }: Tables) =>
    name === "emission" ? emissions : [start!, ...transitions];
  const brief = (amount: number) => Number(amount.toFixed(1));
  const cell = (row: number, column: number) => {
    const own = rowsOf(counts)[row]!.map((times) => times + added);
    const share = rowsOf(tables)[row]![column]!;
    const note = `${brief(own[column]!)}/${brief(sumOf(own))}`;
    return { text: share === 0 ? "0" : decimal(share), note, heat: share };
  };
  const grid =
    name === "emission"
      ? { caption: "Emissions", rows: labels, columns: words, cell }
      : {
          caption: "Transitions, from row to column",
          rows: ["start", ...labels],
          columns: labels,
          cell,
        };
  return html`<trellis-heat-map class="tint-${name}" .grid=${grid}></trellis-heat-map>`;
}

function verdict({ words, best }: Counted) {
  if (!best) return html`<b>Impossible:</b> every path for this sentence has probability 0.`;
  return html`The likeliest path is
    ${words.map((word, at) => html`${word}&nbsp;${chip(best.labels[at]!)} `)} with a joint
    probability of <b>${formatScore(best.score, { unit: "probability", digits: 2 })}</b>.`;
}

const lesson: Lesson<Counted> = {
  defaults: { corpus, added: "0" },
  async compute(state) {
    const [sentences, words] = [await sentencesOf(state.corpus), sentenceOf(state.text)];
    const added = numberIn(state, smoothing);
    const shape = zerosFor(sentences, "probability", words);
    const { counts, tables } = await workLesson("countHmm", shape, sentences, added);
    return { counts, tables, added, words, best: await bestFor(tables, words) };
  },
  controls: (panel) => [
    textBox(corpusLabel, "corpus", panel),
    slider("Add to every count", smoothing, panel),
    textBox("A sentence to label", "text", panel),
  ],
  draw: (counted) =>
    html`<p role="status">${verdict(counted)}</p>
      <trellis-figure name="counts">
        <div class="abreast">${heatMap(counted, "transition")} ${heatMap(counted, "emission")}</div>
      </trellis-figure>`,
};

export default lesson;
