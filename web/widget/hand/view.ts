import "../figures/lattice.ts";
import "../figures/nbest.ts";
import "../figures/rows.ts";
import "../parts/figure.ts";
import "./editor.ts";
import "./sums.ts";

import { css, html, nothing, type TemplateResult } from "lit";

import { analyseTables, type Analysis } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { labelsOf, wordsOf } from "../base/format.ts";
import { encodeState, type State } from "../base/state.ts";
import { Task } from "../base/task.ts";
import { base } from "../base/theme.ts";
import { analysisRows } from "../figures/decoder-rows.ts";
import type { Stepped } from "../figures/lattice.ts";
import { analysisVerdict } from "../figures/verdict.ts";
import { menuField, segmented, textField } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { chosen, failure, pending, View } from "../parts/view.ts";
import { readSettings } from "../tag/settings.ts";
import { baumWelch, learningPanel, perceptron } from "./learning.ts";
import { normalisationPanel, normaliseBothWays } from "./normalisation.ts";
import { presets } from "./presets.ts";
import {
  inUnit,
  most,
  parseCell,
  readSheet,
  type Sheet,
  spell,
  toTables,
  withNames,
  writeSheet,
} from "./sheet.ts";

const panels = [
  { id: "decoders", name: "Decoders" },
  { id: "sums", name: "Forward and backward" },
  { id: "normalisation", name: "Local and global" },
  { id: "learning", name: "One learning step" },
] as const;

const units = [
  { id: "probability", name: "Probabilities" },
  { id: "log", name: "Logs" },
];

const learners = [
  { id: "baum-welch", name: "Baum-Welch" },
  { id: "perceptron", name: "Perceptron" },
];

const edited = { id: "edited", name: "Your own numbers" };

const widths = ["1", "2", "3", "4", "5", "8"].map((id) => ({ id, name: id }));

const styles = css`
  .names {
    align-items: end;
  }
  .names > .field {
    flex: 1 1 12em;
  }
  .names .segmented {
    font-size: 0.9em;
  }
  .tabs {
    padding-top: 1em;
    border-top: 1px solid var(--line);
  }
  .options {
    align-items: end;
  }
  .stale {
    opacity: 0.35;
  }
`;

function checkSize({ labels, sentence }: Sheet): void {
  if (labels.length === 0) throw new Error("Name at least one label.");
  if (sentence.length === 0) throw new Error("Type a sentence.");
  if (labels.length > most.labels || sentence.length > most.words) {
    throw new Error(`These tables take ${most.labels} labels and ${most.words} words at most.`);
  }
}

/** Points out a slip in what was meant as an HMM. Exams list only some words, so emissions may fall short. */
function sumsNote({ unit, labels, start, transitions, stop }: Sheet): string {
  const rows = [
    { name: "Start sums", cells: start.flat() },
    ...labels.map((label, row) => ({
      name: `The transitions from ${label} sum`,
      cells: [...transitions[row]!, ...stop[row]!],
    })),
  ].map(({ name, cells }) => ({
    name,
    sum: cells.reduce((sum, cell) => sum + parseCell(cell), 0),
  }));
  const odd = rows.find(({ sum }) => Math.abs(sum - 1) > 0.005);
  if (unit === "log" || !odd) return "";
  return `${odd.name} to ${spell(odd.sum, 3)}, not 1. The numbers are used as they stand.`;
}

/**
 * Tables typed by hand, and the algorithms on them. State: preset, the entries of writeSheet(),
 * panel, beam, show, step, learner and gold.
 */
@define("trellis-by-hand")
export default class HandView extends View {
  static override styles = [base, layout, styles];

  /** Its value draws the panel from what the engine found. */
  readonly #panel = new Task<() => TemplateResult>(() => this.requestUpdate());

  /** The state, over that of its preset. */
  get #filled(): State {
    return { ...chosen(presets, this.state.preset).state, ...this.state };
  }

  get #isEdited(): boolean {
    return "labels" in this.state;
  }

  protected override willUpdate(): void {
    const filled = this.#filled;
    const sheet = readSheet(filled);
    const { panel, learner, gold, beam } = filled;
    const inputs = [encodeState(writeSheet(sheet)), panel, learner, gold, beam];
    this.#panel.run(inputs, () => this.#compute(sheet, filled));
  }

  async #compute(sheet: Sheet, filled: State): Promise<() => TemplateResult> {
    checkSize(sheet);
    const { sentence, unit } = sheet;
    const { id } = chosen(panels, filled.panel);
    if (id === "normalisation") {
      const normalised = await normaliseBothWays(toTables(sheet), sentence);
      return () => normalisationPanel(normalised);
    }
    if (id === "learning") {
      const gold = labelsOf(filled.gold ?? "");
      const isPerceptron = filled.learner === "perceptron";
      const step = await (isPerceptron ? perceptron(sheet, gold) : baumWelch(sheet));
      return () => learningPanel(step, this.readonly ? undefined : (next) => this.#put(next));
    }
    const { beam } = readSettings(filled);
    const analysis = await analyseTables(toTables(sheet), sentence, { beam });
    if (id === "decoders") return () => this.#decoders(analysis, sheet, beam);
    return () =>
      html`<trellis-sums .analysis=${analysis} .words=${sentence} .unit=${unit}></trellis-sums>`;
  }

  #put(sheet: Sheet): void {
    this.change(writeSheet(sheet));
  }

  #decoders(analysis: Analysis, { sentence: words, unit }: Sheet, beam: number): TemplateResult {
    const { show, step } = readSettings(this.state);
    const onStep = ({ detail }: CustomEvent<Stepped>) =>
      this.change({ show: detail.show, step: String(detail.step) });
    return html`<trellis-figure name="decoders">
        <trellis-rows .words=${words} .rows=${analysisRows(analysis, unit, beam)}></trellis-rows>
        <p role="status">${analysisVerdict(analysis, words, beam)}</p>
        <div slot="controls" class="bar hint">
          Beam width
          ${segmented("Beam width", widths, String(beam), (id) => this.change({ beam: id }))}
        </div>
      </trellis-figure>
      <trellis-lattice
        .analysis=${analysis}
        .words=${words}
        .beam=${beam}
        .unit=${unit}
        .show=${show}
        .step=${step}
        @trellis-step=${onStep}
      ></trellis-lattice>
      <details>
        <summary>The best paths</summary>
        <trellis-nbest .analysis=${analysis} .words=${words} .unit=${unit}></trellis-nbest>
      </details>`;
  }

  #names(sheet: Sheet): TemplateResult {
    const { labels, words, sentence, unit } = sheet;
    const setLabels = (text: string) =>
      this.#put(withNames(sheet, [...new Set(labelsOf(text))], words));
    const setSentence = (text: string) => this.#put({ ...sheet, sentence: wordsOf(text) });
    const preset = this.#isEdited ? edited.id : chosen(presets, this.state.preset).id;
    const choices = this.#isEdited ? [edited, ...presets] : presets;
    return html`<fieldset class="bar names" ?disabled=${this.readonly}>
      ${menuField("Tables", choices, preset, (id) => this.replace({ view: "hand", preset: id }))}
      ${textField("Labels", labels.join(" "), setLabels)}
      ${textField("Sentence", sentence.join(" "), setSentence)}
      ${segmented("Unit", units, unit, (id) => this.#put(inUnit(sheet, id as Sheet["unit"])))}
    </fieldset>`;
  }

  #learner({ learner, gold = "" }: State): TemplateResult {
    const { id } = chosen(learners, learner);
    const goldField = textField("Gold labels", gold, (text) => this.change({ gold: text }));
    return html`<div class="bar options">
      ${segmented("Learner", learners, id, (next) => this.change({ learner: next }))}
      <fieldset ?disabled=${this.readonly}>${id === "perceptron" ? goldField : nothing}</fieldset>
    </div>`;
  }

  override render(): TemplateResult {
    const filled = this.#filled;
    const sheet = readSheet(filled);
    const panel = chosen(panels, filled.panel).id;
    const { value: draw, error } = this.#panel;
    const note = this.#isEdited ? sumsNote(sheet) : chosen(presets, this.state.preset).note;
    const fits = sheet.labels.length <= most.labels && sheet.sentence.length <= most.words;
    return html`<div class="stack">
      ${this.#names(sheet)}
      <trellis-sheet-editor
        ?hidden=${!fits}
        .sheet=${sheet}
        .readonly=${this.readonly}
        @trellis-sheet=${({ detail }: CustomEvent<Sheet>) => this.#put(detail)}
      >
        <span class="hint">${note || "Type 0.25, 1/4 or 25%, or paste a block of cells."}</span>
      </trellis-sheet-editor>
      <div class="tabs">
        ${segmented("Show", panels, panel, (id) => this.change({ panel: id }))}
      </div>
      ${panel === "learning" ? this.#learner(filled) : nothing} ${failure(error)}
      ${draw ? nothing : pending(error)}
      <div class="stack ${error ? "stale" : ""}" ?inert=${error !== undefined}>${draw?.()}</div>
    </div>`;
  }
}
