import "../figures/reasons.ts";

import { initialState, Task } from "@lit/task";
import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";

import {
  type Explanation,
  type LabelledSentence,
  type ListedFeature,
  listFeatures,
  readCorpus,
} from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { valueOf } from "../base/events.ts";
import { wordsOf } from "../base/format.ts";
import { clamp, count } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import { loadModel, modelFile } from "../models/models.ts";
import { field, textField } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { chip, quote, shorten } from "../parts/marks.ts";
import { problem } from "../parts/problem.ts";
import type { Reading } from "./corpora.ts";
import { inFormWords } from "./fields.ts";
import type { Run } from "./workshop.ts";

const styles = css`
  .choice {
    align-items: end;
  }
  .choice > :last-child {
    flex: 1 1 12em;
  }
  [type="number"] {
    width: 7em;
  }
  .words {
    gap: 0.25em;
  }
  .words button {
    padding-inline: 0.45em;
  }
  .words [aria-pressed="true"] {
    border-color: var(--accent);
    background: color-mix(in srgb, var(--accent) 14%, var(--paper));
  }
  ul {
    margin: 0;
    padding: 0;
    columns: 14em;
    list-style: none;
    overflow-wrap: anywhere;
  }
`;

/** A sentence of a corpus may be a whole document. */
const mostTokens = 300;

/** The features that a template gives any token of the corpus, or of a sentence that is typed. */
@define("trellis-token-features")
export class TokenFeatures extends LitElement {
  static override styles = [base, layout, styles];

  @property({ attribute: false }) reading!: Reading;
  /** Undefined for the default preset. */
  @property({ attribute: false }) template?: string;
  /** The run whose weights are shown too. */
  @property({ attribute: false }) run?: Run;

  @state() private number = 1;
  @state() private typed = "";
  @state() private token = 0;

  readonly #fromCorpus = new Task(this, {
    args: () => [this.reading, this.number] as const,
    task: async ([{ source }, number]) =>
      (await readCorpus({ ...source, slice: [number - 1, number] })).sentences[0],
  });
  readonly #features = new Task(this, {
    args: () => [this.#fromCorpus.value, this.typed, this.template] as const,
    task: () => (this.#sentence ? listFeatures(this.#sentence, this.template) : initialState),
  });
  readonly #weights = new Task(this, {
    args: () => [this.#fromCorpus.value, this.typed, this.token, this.run] as const,
    task: () => (this.run && this.#sentence ? this.#explain(this.run, this.#sentence) : undefined),
  });

  get #sentence(): LabelledSentence | undefined {
    const words = wordsOf(this.typed);
    return words.length > 0 ? { words } : this.#fromCorpus.value;
  }

  protected override willUpdate(changes: PropertyValues<this>): void {
    if (changes.has("reading")) [this.number, this.token] = [1, 0];
  }

  async #explain(
    { model, constraints }: Run,
    sentence: LabelledSentence,
  ): Promise<{ explanation: Explanation; words: readonly string[]; types: readonly string[] }> {
    const { token } = this;
    // Without this, a model that was forgotten would be asked of the server.
    await modelFile(model);
    const tagger = await loadModel(model);
    const explanation = await tagger.explain(sentence, token, { constraints });
    return { explanation, words: sentence.words, types: tagger.info.types };
  }

  #choice(): TemplateResult {
    const { sentences } = this.reading.stats;
    const setNumber = (event: Event) => {
      const number = clamp(Math.round(Number(valueOf(event))) || 1, 1, sentences);
      [this.number, this.typed, this.token] = [number, "", 0];
    };
    const setText = (text: string) => ([this.typed, this.token] = [text, 0]);
    return html`<div class="bar choice">
      ${field(
        "Corpus sentence",
        html`<input type="number" min="1" max=${sentences} value="1" @input=${setNumber} />`,
      )}
      ${textField("Or your own, with spaces between tokens", this.typed, setText)}
    </div>`;
  }

  #words({ words }: LabelledSentence): TemplateResult {
    const first = clamp(this.token - mostTokens / 2, 0, Math.max(0, words.length - mostTokens));
    const button = (word: string, at: number) =>
      html`<button aria-pressed=${at === this.token} @click=${() => (this.token = at)}>
        ${shorten(word) || at + 1}
      </button>`;
    return html`<div class="bar words" role="group" aria-label="Tokens" dir="auto">
      ${words.slice(first, first + mostTokens).map((word, at) => button(word, first + at))}
    </div>`;
  }

  #list({ words, labels }: LabelledSentence, features: readonly ListedFeature[]): TemplateResult {
    const gold = labels?.[this.token];
    const item = ({ name, value }: ListedFeature) =>
      html`<li><code>${name}</code>${value === 1 ? "" : ` = ${Number(value.toPrecision(6))}`}</li>`;
    return html`<p role="status">
        The settings give ${quote(words[this.token] ?? "")} ${gold && chip(gold)}
        ${count(features.length, "feature")}:
      </p>
      <ul>
        ${features.map(item)}
      </ul>`;
  }

  #weighed(): unknown {
    const { value, error } = this.#weights;
    if (!this.run || (!value && !error)) return nothing;
    const reasons = html`<trellis-reasons
      .explanation=${value?.explanation}
      .words=${value?.words ?? []}
      .types=${value?.types ?? []}
    ></trellis-reasons>`;
    return html`<p><b>How run ${this.run.number} weighs this token</b></p>
      ${error ? problem(error) : reasons}`;
  }

  override render(): TemplateResult {
    const sentence = this.#sentence;
    const features = this.#features.value?.[this.token];
    const error = inFormWords(this.#fromCorpus.error ?? this.#features.error);
    return html`<div class="stack">
      ${this.#choice()} ${sentence && this.#words(sentence)}
      ${error ? html`<p class="error">${error.replace(/^template:(\d+):/, "Line $1 of the template:")}</p>` : sentence && features && this.#list(sentence, features)}
      ${this.#weighed()}
    </div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-token-features": TokenFeatures;
  }
}
