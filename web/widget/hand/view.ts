import "./editor.ts";

import { Task } from "@lit/task";
import { css, html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";

import { analyseTables } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { labelsOf, wordsOf } from "../base/format.ts";
import { changed, encodeState, type State } from "../base/state.ts";
import { base } from "../base/theme.ts";
import { menu, menuField, segmented, textField } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { problem } from "../parts/problem.ts";
import { chosen, pending, View } from "../parts/view.ts";
import { readSettings } from "../tag/settings.ts";
import { goldProblem, labelsProblem, marksNote, sentenceProblem, tablesProblem } from "./checks.ts";
import { decodersPanel } from "./decoders.ts";
import type { Edit } from "./editor.ts";
import { baumWelch, learningPanel, perceptron } from "./learning.ts";
import { normalisationPanel, normaliseBothWays } from "./normalisation.ts";
import { presets } from "./presets.ts";
import {
  inUnit,
  most,
  readSheet,
  type Sheet,
  toTables,
  withNames,
  withSentence,
  writeSheet,
} from "./sheet.ts";
import { sumsPanel, sumsStyles } from "./sums.ts";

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

const precisions = ["4", "5", "6", "7", "8"].map((id) => ({ id, name: id }));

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
    justify-content: space-between;
    padding-top: 1em;
    border-top: 1px solid var(--line);
  }
  @container (max-width: 40em) {
    .tabs .segmented {
      display: grid;
      grid-template-columns: 1fr 1fr;
      width: 100%;
    }
  }
  .options {
    align-items: end;
  }
  .stale {
    /* Its numbers are of other tables. It keeps its room, so that the page does not jump. */
    visibility: hidden;
  }
`;

/** What keeps the algorithms from running, by the place where it is shown. */
type Problems = Partial<Record<"labels" | "sentence" | "tables" | "gold", string>>;

function problemsOf(sheet: Sheet, { panel, learner, gold = "" }: State): Problems {
  const names = { labels: labelsProblem(sheet.labels), sentence: sentenceProblem(sheet.sentence) };
  if (names.labels ?? names.sentence) return names;
  const needsGold = panel === "learning" && learner === "perceptron";
  return {
    tables: tablesProblem(sheet),
    gold: needsGold ? goldProblem(sheet, labelsOf(gold)) : undefined,
  };
}

/**
 * Tables typed by hand, and the algorithms on them. State: preset, the entries of writeSheet(),
 * panel, digits, beam, show, step, sum, learner and gold.
 */
@define("trellis-by-hand")
export default class HandView extends View {
  static override styles = [base, layout, sumsStyles, styles];

  /** Why the tables did not take what stands in a field. */
  @state() private refused: Problems = {};
  /** What the last paste could not place, and the tables as it left them. */
  @state() private spill?: { problem: string; tables: string };

  /** Draws the panel from what the engine last found. It stays, hidden, after a failure. */
  #draw?: () => TemplateResult;
  readonly #panel = new Task(this, {
    args: () => {
      const { panel, learner, gold, beam, digits } = this.#filled;
      return [encodeState(writeSheet(readSheet(this.#filled))), panel, learner, gold, beam, digits];
    },
    task: () => {
      const [filled, sheet] = [this.#filled, readSheet(this.#filled)];
      const isHalted = Object.values(problemsOf(sheet, filled)).some(Boolean);
      return isHalted ? this.#draw : this.#compute(sheet, filled);
    },
    onComplete: (draw) => (this.#draw = draw),
  });

  /** The state, over that of its preset. */
  get #filled(): State {
    return { ...chosen(presets, this.state.preset).state, ...this.state };
  }

  get #isEdited(): boolean {
    return "labels" in this.state;
  }

  get #digits(): number {
    return Number(chosen(precisions, this.state.digits).id);
  }

  async #compute(sheet: Sheet, filled: State): Promise<() => TemplateResult> {
    const { sentence: words, unit } = sheet;
    const digits = this.#digits;
    const { id } = chosen(panels, filled.panel);
    if (id === "normalisation") {
      const normalised = await normaliseBothWays(toTables(sheet), words);
      return () => normalisationPanel(normalised, digits);
    }
    if (id === "learning") {
      const gold = labelsOf(filled.gold ?? "");
      const isPerceptron = filled.learner === "perceptron";
      const step = await (isPerceptron ? perceptron(sheet, gold) : baumWelch(sheet, digits));
      const keep = (next: Sheet) => this.#put({ sheet: next, action: "Kept the new numbers" });
      return () => learningPanel(step, digits, this.readonly ? undefined : keep);
    }
    const { beam } = readSettings(filled);
    const analysis = await analyseTables(toTables(sheet), words, { beam, textbook: true });
    // The only label that a word can have is certain, whatever rounding has made of its chance.
    analysis.marginals = analysis.marginals.map((row) =>
      row.filter(Boolean).length === 1 ? row.map(Math.sign) : row,
    );
    const worked = { analysis, words, beam, notation: { unit, digits } };
    if (id === "decoders") return () => decodersPanel(worked, this.state, this.change);
    const choose = (sum: string) => this.change({ sum });
    return () => sumsPanel({ ...worked, cell: this.state.sum, choose });
  }

  #put({ sheet, action, problem }: Edit): void {
    const tables = writeSheet(sheet);
    this.spill = problem === undefined ? undefined : { problem, tables: encodeState(tables) };
    this.change(tables, action);
  }

  #names(sheet: Sheet, problems: Problems): TemplateResult {
    const { labels, words, sentence, unit } = sheet;
    const preset = chosen(presets, this.state.preset);
    // Names that the tables cannot take are refused, so that no number is lost to a slip.
    const setLabels = (text: string) => {
      this.refused = { ...this.refused, labels: labelsProblem(labelsOf(text)) };
      if (this.refused.labels) return;
      this.#put({ sheet: withNames(sheet, labelsOf(text), words), action: "Changed the labels" });
    };
    const setSentence = (text: string) => {
      this.refused = { ...this.refused, sentence: sentenceProblem(wordsOf(text)) };
      if (this.refused.sentence) return;
      const next = withSentence(sheet, wordsOf(text), readSheet(preset.state));
      this.#put({ sheet: next, action: "Changed the sentence" });
    };
    const setUnit = (id: string) =>
      this.#put({ sheet: inUnit(sheet, id as Sheet["unit"]), action: "Converted the numbers" });
    const open = (id: string) => {
      this.refused = {};
      const next = changed({ view: "hand", preset: id }, { digits: this.state.digits });
      this.replace(next, this.#isEdited ? "Replaced your numbers" : undefined);
    };
    const choices = this.#isEdited ? [edited, ...presets] : presets;
    return html`<fieldset class="bar names" ?disabled=${this.readonly}>
        ${menuField("Tables", choices, (this.#isEdited ? edited : preset).id, open)}
        ${textField("Labels", labels.join(" "), setLabels)}
        ${textField("Sentence", sentence.join(" "), setSentence)}
        ${segmented("Unit", units, unit, setUnit)}
      </fieldset>
      ${problem(this.refused.labels ?? problems.labels)}
      ${problem(this.refused.sentence ?? problems.sentence)}`;
  }

  #tables(sheet: Sheet, error: unknown): TemplateResult {
    const isEdited = this.#isEdited;
    const note = isEdited ? marksNote(sheet) : chosen(presets, this.state.preset).note;
    const fits = sheet.labels.length <= most.labels && sheet.sentence.length <= most.words;
    return html`<trellis-sheet-editor
      ?hidden=${!fits}
      .sheet=${sheet}
      .digits=${this.#digits}
      .readonly=${this.readonly}
      .checksSums=${isEdited}
      @trellis-sheet=${({ detail }: CustomEvent<Edit>) => this.#put(detail)}
    >
      <div slot="problem">
        ${problem(this.spill?.tables === encodeState(writeSheet(sheet)) ? this.spill.problem : error)}
      </div>
      <span class="hint">${note || "Type 0.25, 1/4 or 25%, or paste a block of cells."}</span>
    </trellis-sheet-editor>`;
  }

  #learner({ learner, gold = "" }: State, error?: string): TemplateResult {
    const { id } = chosen(learners, learner);
    const goldField = textField("Gold labels", gold, (text) => this.change({ gold: text }));
    return html`<div class="bar options">
        ${segmented("Learner", learners, id, (next) => this.change({ learner: next }))}
        <fieldset ?disabled=${this.readonly}>${id === "perceptron" ? goldField : nothing}</fieldset>
      </div>
      ${problem(error)}`;
  }

  override render(): TemplateResult {
    const filled = this.#filled;
    const sheet = readSheet(filled);
    const panel = chosen(panels, filled.panel).id;
    const problems = problemsOf(sheet, filled);
    const [draw, error] = [this.#draw, this.#panel.error];
    const blocker = Object.values(problems).find(Boolean) ?? error;
    const isHalted = Object.values(problems).some(Boolean);
    return html`<div class="stack">
      ${this.#names(sheet, problems)} ${this.#tables(sheet, isHalted ? problems.tables : error)}
      <div class="bar tabs">
        ${segmented("Show", panels, panel, (id) => this.change({ panel: id }))}
        <label class="hint">
          Digits
          ${menu("Digits", precisions, String(this.#digits), (digits) => this.change({ digits }))}
        </label>
      </div>
      ${panel === "learning" ? this.#learner(filled, problems.gold) : nothing}
      ${draw ? nothing : pending(blocker)}
      <div class="stack ${blocker ? "stale" : ""}">${draw?.()}</div>
    </div>`;
  }
}
