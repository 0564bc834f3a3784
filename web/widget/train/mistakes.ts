import "../figures/heat-map.ts";
import "../figures/reasons.ts";
import "../parts/figure.ts";

import { initialState, Task } from "@lit/task";
import { css, html, LitElement, type PropertyValues, type TemplateResult } from "lit";
import { property, query, state } from "lit/decorators.js";

import type { Evaluation, Explanation } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { count } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import type { Grid, Place } from "../figures/heat-map.ts";
import { loadModel, modelFile } from "../models/models.ts";
import { layout } from "../parts/layout.ts";
import { chip } from "../parts/marks.ts";
import { problem } from "../parts/problem.ts";
import type { Run } from "./workshop.ts";

type Mistake = Evaluation["errors"][number];

interface Slide {
  mistake: Mistake;
  words: readonly string[];
  explanation: Explanation;
  types: readonly string[];
}

/** More would make a table that nobody can read. Those with the most mistakes are kept. */
const mostLabels = 50;

const styles = css`
  .sentence {
    font-size: 1.05em;
  }
  mark {
    padding: 0 0.2em;
    border-bottom: 2px solid var(--bad);
    background: color-mix(in srgb, var(--bad) 12%, var(--paper));
    color: inherit;
  }
  header {
    justify-content: space-between;
  }
`;

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** The cell with the most mistakes. */
function worstCell({ counts }: Evaluation["confusion"]): Place | undefined {
  const cells = counts.flatMap((row, gold) =>
    row.flatMap((amount, guess) => (gold !== guess && amount > 0 ? [{ gold, guess, amount }] : [])),
  );
  const worst = cells.toSorted((one, other) => other.amount - one.amount)[0];
  return worst && [worst.gold, worst.guess];
}

/** A run's confusion matrix. A cell opens its mistakes one by one, with the weights behind each. */
@define("trellis-mistakes")
export class Mistakes extends LitElement {
  static override styles = [base, layout, styles];

  @property({ attribute: false }) run!: Run;
  /** Indices of the gold and the predicted label. */
  @state() private cell?: Place;
  @state() private index = 0;
  @query(".card") private card!: HTMLElement | null;

  readonly #slide = new Task(this, {
    args: () => [this.run, this.cell, this.index] as const,
    task: ([run, cell, index]) => (cell ? this.#explain(run, cell, index) : initialState),
  });

  protected override willUpdate(changes: PropertyValues<this>): void {
    if (changes.has("run")) [this.cell, this.index] = [worstCell(this.run.evaluation.confusion), 0];
  }

  async #explain(
    { model, evaluation, heldOut, constraints }: Run,
    cell: Place,
    index: number,
  ): Promise<Slide> {
    const [gold, predicted] = cell.map((label) => evaluation.confusion.labels[label]!);
    const mistakes = evaluation.errors.filter(
      (one) => one.gold === gold && one.predicted === predicted,
    );
    const mistake = mistakes[index]!;
    const sentence = heldOut[mistake.sentence]!;
    // Without this, a model that was forgotten would be asked of the server.
    await modelFile(model);
    const tagger = await loadModel(model);
    // The gold label may be one that training never met.
    const rival = tagger.info.labels.includes(mistake.gold) ? mistake.gold : undefined;
    const explanation = await tagger.explain(sentence, mistake.token, { rival, constraints });
    return { mistake, words: sentence.words, explanation, types: tagger.info.types };
  }

  /** The indices of the labels in the matrix. */
  get #shown(): number[] {
    const { counts } = this.run.evaluation.confusion;
    const mistakesOf = (label: number) =>
      sum(counts[label]!) + sum(counts.map((row) => row[label]!)) - 2 * counts[label]![label]!;
    const ranked = counts.map((_, label) => ({ label, mistakes: mistakesOf(label) }));
    // Among many labels, those that are never confused only take room.
    const kept = ranked.filter(({ mistakes }) => counts.length <= 20 || mistakes > 0);
    return kept
      .sort((one, other) => other.mistakes - one.mistakes)
      .slice(0, mostLabels)
      .map(({ label }) => label)
      .sort((one, other) => one - other);
  }

  #grid(shown: number[]): Grid {
    const { labels, counts } = this.run.evaluation.confusion;
    const names = shown.map((label) => labels[label]!);
    const worst = worstCell(this.run.evaluation.confusion);
    const greatest = worst ? counts[worst[0]]![worst[1]]! : 1;
    const rest = labels.length - shown.length;
    return {
      caption: `Rows are the gold labels, columns the model’s.${
        rest > 0 ? ` Left out: the ${count(rest, "least confused label")}.` : ""
      }`,
      rows: names,
      columns: names,
      cell: (row, column) => {
        const [gold, guess] = [shown[row]!, shown[column]!];
        const amount = counts[gold]![guess]!;
        if (amount === 0) return { text: "" };
        if (gold === guess) return { text: String(amount), heat: 0.35 };
        return {
          text: String(amount),
          heat: -0.25 - 0.75 * Math.sqrt(amount / greatest),
          action: `${labels[gold]!} taken for ${labels[guess]!}`,
          marked: this.cell?.join() === [gold, guess].join(),
        };
      },
    };
  }

  #carousel([gold, guess]: Place): TemplateResult {
    const { labels, counts } = this.run.evaluation.confusion;
    const types = this.#slide.value?.types;
    const total = counts[gold]![guess]!;
    const turn = (step: number) => () => (this.index = (this.index + step + total) % total);
    const slide = ({ mistake: { token }, words, explanation }: Slide) =>
      html`<p class="sentence" dir="auto">
          ${words.slice(Math.max(0, token - 20), token).join(" ")} <mark>${words[token]}</mark>
          ${words.slice(token + 1, token + 21).join(" ")}
        </p>
        <trellis-reasons .explanation=${explanation} .words=${words} .types=${types ?? []}>
        </trellis-reasons>`;
    const { value, error } = this.#slide;
    return html`<div class="card stack">
      <header class="bar">
        <h3>${chip(labels[gold]!, types)} taken for ${chip(labels[guess]!, types)}</h3>
        <div class="bar">
          <button aria-label="Previous mistake" ?disabled=${total < 2} @click=${turn(-1)}>←</button>
          <span class="hint" role="status">${this.index + 1} of ${total}</span>
          <button aria-label="Next mistake" ?disabled=${total < 2} @click=${turn(1)}>→</button>
        </div>
      </header>
      ${error === undefined ? value && slide(value) : problem(error)}
    </div>`;
  }

  override render(): TemplateResult {
    const shown = this.#shown;
    const onCell = ({ detail: [row, column] }: CustomEvent<Place>) => {
      [this.cell, this.index] = [[shown[row]!, shown[column]!], 0];
      this.card?.scrollIntoView({ block: "nearest" });
    };
    const hint = this.cell ? "Choose a cell to read its mistakes." : "It made no mistake.";
    return html`<div class="stack">
      <trellis-figure name="confusion-matrix">
        <trellis-heat-map .grid=${this.#grid(shown)} @trellis-cell=${onCell}></trellis-heat-map>
        <span slot="controls" class="hint">${hint}</span>
      </trellis-figure>
      ${this.cell && this.#carousel(this.cell)}
    </div>`;
  }
}
