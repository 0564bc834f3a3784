import "../figures/rows.ts";
import "../parts/figure.ts";

import { Task } from "@lit/task";
import { html, LitElement, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";

import type { Ruled } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { tell } from "../base/events.ts";
import { count, formatScore } from "../base/numbers.ts";
import type { Changes } from "../base/state.ts";
import { base } from "../base/theme.ts";
import type { Row } from "../figures/rows.ts";
import { menu, segmented } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { Room } from "../parts/room.ts";
import { problem } from "../parts/problem.ts";
import { chosen, pending } from "../parts/view.ts";
import { type LaneResult, modelName } from "./comparison.ts";
import { penalties, ruleChoices, solvers, splitRule } from "./rule-choices.ts";
import { factorGraph, figureStyles, gapChart } from "./rule-figures.ts";

function changesIn({ sentences, viterbi }: Ruled, sentence: number): boolean[] {
  return sentences[sentence]!.tokens.map(({ label }, at) => label !== viterbi[sentence]![at]);
}

function effectOf(ruled: Ruled): string {
  const { factors, sentences } = ruled;
  if (factors.length === 0) return "The rule adds no factor to this text. Try repeating a name.";
  const added = `The rule adds ${count(factors.length, "factor")} (■).`;
  const broken = factors.filter(({ wasMet }) => !wasMet).length;
  if (broken === 0) return `${added} Viterbi’s labels break none, so they are still the best.`;
  const changed = sentences.flatMap((_, index) => changesIn(ruled, index)).filter(Boolean).length;
  const paid = factors.filter(({ isMet }) => !isMet).length;
  return (
    `${added} Viterbi’s labels break ${broken} (dashed). ` +
    `The rule changes ${count(changed, "label")}` +
    (paid > 0 ? `, and the penalty is paid on ${count(paid, "factor")}.` : ".")
  );
}

function promiseOf({ trace, score, bound, certified, converged }: Ruled): string {
  const after = `after ${count(trace.length, "iteration")}`;
  if (bound === null) {
    const outcome = converged ? "converged" : "had not converged";
    return `The messages ${outcome} ${after}. They give no bound, so better labels may exist.`;
  }
  if (certified) return `The gap closed ${after}: these labels are certified the best.`;
  return (
    `A gap of ${formatScore(bound - score)} is left ${after}. ` +
    "These labels may be the best, but the bound cannot prove it."
  );
}

/** A model's labels under a rule. Fires `trellis-rule`, with changes to `rule` or `solver`. */
@define("trellis-rules")
export class Rules extends LitElement {
  static override styles = [base, layout, figureStyles];

  @property({ attribute: false }) lane!: LaneResult;
  @property({ attribute: false }) text = "";
  /** By default, the first that is offered for the model. */
  @property({ attribute: false }) rule?: string;
  @property({ attribute: false }) solver?: string;
  /** Whether it names its model. */
  @property({ attribute: false }) heading = true;

  readonly #room = new Room(this);
  readonly #solving = new Task(this, {
    args: () => [this.lane.tagger, this.text, this.#rule, chosen(solvers, this.solver).id] as const,
    task: async ([tagger, text, rule, decoder]) => ({
      ...(await tagger.tagWithRules(text, { rules: [rule], decoder })),
      rule,
    }),
  });

  get #rule(): string {
    return this.rule ?? ruleChoices(this.lane.tagger.info)[0]!.id;
  }

  #controls(): TemplateResult {
    const set = (changes: Changes) => tell(this, "trellis-rule", changes);
    const [kind, penalty] = splitRule(this.#rule);
    const choices = ruleChoices(this.lane.tagger.info);
    if (!choices.some(({ id }) => id === kind)) choices.unshift({ id: kind, name: kind });
    return html`<div class="bar">
      ${menu("Which rule", choices, kind, (id) => set({ rule: id + penalty }))}
      ${segmented("Strength", penalties, penalty, (id) => set({ rule: kind + id }))}
      ${menu("Decoder of the rule", solvers, chosen(solvers, this.solver).id, (solver) => set({ solver }))}
    </div>`;
  }

  #changedSentence(ruled: Ruled, index: number): unknown {
    const changes = changesIn(ruled, index);
    if (!changes.includes(true)) return nothing;
    const { tokens } = ruled.sentences[index]!;
    const rows: Row[] = [
      { name: "Viterbi", cells: ruled.viterbi[index]!.map((label) => ({ label })) },
      {
        name: "With the rule",
        cells: tokens.map(({ label }, at) => ({ label, differs: changes[at] })),
      },
    ];
    return html`<trellis-rows
      .words=${tokens.map(({ text }) => text)}
      .rows=${rows}
      .types=${this.lane.tagger.info.types}
    ></trellis-rows>`;
  }

  #result(ruled: Ruled & { rule: string }): unknown {
    if (ruled.sentences.length === 0) return nothing;
    const width = this.#room.width || 300;
    const links = /^same-type/i.test(ruled.rule);
    const isSolved = ruled.factors.some(({ wasMet }) => !wasMet);
    return html`<p class="prose" role="status">${effectOf(ruled)}</p>
      <trellis-figure name="rule">
        <div class="stack">
          ${factorGraph(ruled, links, this.lane.tagger.info.types, width)}
          ${ruled.sentences.map((_, index) => this.#changedSentence(ruled, index))}
        </div>
      </trellis-figure>
      ${isSolved ? html`<p class="prose" role="status">${promiseOf(ruled)}</p>` : nothing}
      ${
        ruled.bound !== null && ruled.trace.length > 1
          ? html`<trellis-figure name="gap">${gapChart(ruled, width)}</trellis-figure>`
          : nothing
      }`;
  }

  override render(): TemplateResult {
    const { value, error } = this.#solving;
    return html`<div class="stack">
      <h3 ?hidden=${!this.heading}>${modelName(this.lane.model)} under a rule</h3>
      ${this.#controls()} ${problem(error)}
      ${value && !error ? this.#result(value) : pending(error)}
    </div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-rules": Rules;
  }
}
