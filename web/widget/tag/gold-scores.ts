import "../parts/figure.ts";

import { Task } from "@lit/task";
import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";

import type { DecodedPath, RemoteTagger } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { count, percent } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import { tones } from "../figures/decoder-rows.ts";
import { decoderName, type Tone } from "../parts/marks.ts";
import { waiting } from "./context.ts";
import { goldOf, isComplete } from "./gold.ts";
import type { Result } from "./result.ts";
import { writePins } from "./settings.ts";
import type { TaggedSentence } from "./tagged-text.ts";

/** One sentence's decoders against its gold labels. */
type Judged = Record<Tone, NonNullable<DecodedPath["againstGold"]>>;

const judgedBefore = new WeakMap<TaggedSentence, { key: string; judged: Judged }>();

/** By index, each sentence whose gold labels are complete. */
async function judge(tagger: RemoteTagger, result: Result, signal: AbortSignal) {
  const { beam, constraints } = result;
  const all = new Map<number, Judged>();
  for (const [index, sentence] of result.sentences.entries()) {
    const gold = goldOf(result.gold, result, index);
    if (!isComplete(gold)) continue;
    const key = gold.join(" ");
    if (judgedBefore.get(sentence)?.key !== key) {
      signal.throwIfAborted();
      const words = sentence.by("viterbi").tokens.map(({ text }) => text);
      const found = await tagger.analyse(words, { beam, constraints, pins: sentence.pins, gold });
      const judged = Object.fromEntries(
        tones.map((tone) => [tone, found[tone].againstGold]),
      ) as Judged;
      judgedBefore.set(sentence, { key, judged });
    }
    all.set(index, judgedBefore.get(sentence)!.judged);
  }
  return all;
}

/** A share of nothing is no number. */
function share(part: number, whole: number): string {
  return whole === 0 ? "–" : percent(part / whole);
}

/** The decoders' scores on the current sentence, and on all that have gold labels. */
@define("trellis-gold-scores")
export class GoldScores extends LitElement {
  static override styles = [
    base,
    css`
      .sums [scope="rowgroup"] {
        padding-top: 0.5em;
        font-weight: 600;
      }
    `,
  ];

  @property({ attribute: false }) tagger?: RemoteTagger;
  @property({ attribute: false }) result!: Result;
  /** The current sentence. */
  @property({ attribute: false }) index = 0;

  readonly #judging = new Task(this, {
    args: () => [this.tagger, this.result] as const,
    task: ([tagger, result], { signal }) => tagger && judge(tagger, result, signal),
  });

  #row(tone: Tone, sentences: Judged[]): TemplateResult {
    const paths = sentences.map((judged) => judged[tone]);
    const total = (name: "gold" | "predicted" | "correct") =>
      paths.reduce((sum, { spans }) => sum + spans[name], 0);
    const [gold, predicted, correct] = [total("gold"), total("predicted"), total("correct")];
    const mistakes = paths.flatMap((path) => path.mistakes);
    const times = (cause: string | null) => mistakes.filter((one) => one === cause).length;
    const ofSpans = [
      share(correct, predicted),
      share(correct, gold),
      share(2 * correct, gold + predicted),
    ];
    const cells = [
      ...(this.result.info.types.length > 0 ? ofSpans : []),
      share(times(null), mistakes.length),
      times("search"),
      times("model"),
    ];
    return html`<tr>
      <th scope="row" class="words">${decoderName(tone, this.result.beam)}</th>
      ${cells.map((cell) => html`<td>${cell}</td>`)}
    </tr>`;
  }

  override render(): unknown {
    const { result, index } = this;
    const all = this.#judging.value;
    if (!all) return waiting(this.#judging);
    if (all.size === 0) return nothing;
    const ofSpans = result.info.types.length > 0 ? ["precision", "recall", "F1"] : [];
    const names = [...ofSpans, "accuracy", "✗ search", "✗ model"];
    const group = (title: string, sentences: Judged[]) =>
      html`<tbody>
        <tr ?hidden=${result.sentences.length === 1}>
          <th scope="rowgroup" class="words" colspan=${names.length + 1}>${title}</th>
        </tr>
        ${tones.map((tone) => this.#row(tone, sentences))}
      </tbody>`;
    const hasPins = [...all.keys()].some((at) => writePins(result.sentences[at]?.pins ?? {}));
    const own = all.get(index);
    const whole =
      all.size === result.sentences.length
        ? `The whole text: ${count(all.size, "sentence")}`
        : `All that has gold labels: ${all.size} of ${count(result.sentences.length, "sentence")}`;
    return html`<trellis-figure name="scores">
      <div class="scroll" tabindex="0" role="group" aria-label="Scores against the gold labels">
        <table class="sums">
          <thead>
            <tr>
              <td></td>
              ${names.map((name) => html`<th scope="col">${name}</th>`)}
            </tr>
          </thead>
          ${own && group(`Sentence ${index + 1}`, [own])}
          ${own && all.size === 1 ? nothing : group(whole, [...all.values()])}
        </table>
      </div>
      <p class="hint">
        A <b>search error</b> is the decoder's: the model's best path has that label right. A
        <b>model error</b> is in the best path too, so no search would mend it.
        ${hasPins ? "Your pins count as part of the model here." : nothing}
      </p>
    </trellis-figure>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-gold-scores": GoldScores;
  }
}
