import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";

import type { Span, Token } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { tell } from "../base/events.ts";
import { describeLabel } from "../base/glossary.ts";
import { hueOf } from "../base/hues.ts";
import { percent } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import { markPins } from "./pins.ts";
import type { TaggedSentence } from "./tagged-text.ts";

/** A place that was clicked: a sentence's index among those shown, and perhaps a token's within it. */
export interface Pick {
  sentence: number;
  token?: number;
}

const styles = css`
  p {
    margin: 0;
    padding: 0.1em 0;
    font-size: 1.15em;
    line-height: 2;
    overflow-wrap: anywhere;
  }
  .page {
    position: relative;
    max-height: 22em;
    overflow-y: auto;
  }
  .several {
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  .several p {
    padding-inline: 0.6em;
    border-inline-start: 3px solid transparent;
    font-size: 1.05em;
    /* An edit then lays out and paints its own sentence, and no other. */
    contain: content;
  }
  .several .current {
    border-color: var(--accent);
    background: var(--panel);
  }
  [data-token] {
    cursor: pointer;
  }
  [data-token]:hover,
  .selected {
    text-decoration: underline 2px var(--accent);
    text-underline-offset: 0.2em;
  }
  mark {
    display: inline-block;
    padding: 0 0.35em;
    border-radius: 5px;
    background: color-mix(in srgb, var(--hue) 26%, var(--paper));
    color: inherit;
    line-height: 1.55;
  }
  mark > * {
    unicode-bidi: plaintext;
  }
  small {
    font-size: 0.65em;
    white-space: nowrap;
  }
  mark.token {
    display: inline-flex;
    flex-direction: column;
    align-items: center;
    margin: 0.15em 0.05em;
    padding-bottom: 0.15em;
    line-height: 1.4;
  }
`;

/**
 * Sentences, a line to each, with their spans marked or, if there are no `types`, each token.
 * Fires `trellis-pick`.
 */
@define("trellis-highlights")
export class Highlights extends LitElement {
  static override styles = [base, styles];

  @property({ attribute: false }) sentences: readonly TaggedSentence[] = [];
  /** The model's types of span. */
  @property({ attribute: false }) types: readonly string[] = [];
  /** The index of the sentence to set off, if the text has several. */
  @property({ attribute: false }) current?: number;
  /** The token to underline, in the current sentence. */
  @property({ attribute: false }) selected?: number;

  /** Scrolls its own box to the current sentence, and never the page. */
  protected override updated(changed: PropertyValues<this>): void {
    const line = changed.has("current") && this.renderRoot.querySelector<HTMLElement>(".current");
    if (!line) return;
    const page = line.parentElement!;
    const lowest = line.offsetTop + line.offsetHeight - page.clientHeight;
    page.scrollTop = Math.min(line.offsetTop, Math.max(page.scrollTop, lowest));
  }

  #onClick(event: MouseEvent): void {
    const target = event.target as Element;
    const line = target.closest("p");
    // Dragging over the text selects it, and picks nothing.
    if (!line || String(getSelection()) !== "") return;
    const token = target.closest<HTMLElement>("[data-token]")?.dataset.token;
    const sentence = [...line.parentElement!.children].indexOf(line);
    tell(this, "trellis-pick", {
      sentence,
      token: token === undefined ? token : Number(token),
    } satisfies Pick);
  }

  #mark(part: Span | Token, first: number, words: unknown): TemplateResult {
    const isSpan = "type" in part;
    const name = isSpan ? part.type : part.label;
    const isPinned = "pinned" in part;
    const confidence = part.confidence === undefined ? "" : percent(part.confidence);
    const cause = isPinned ? "pinned" : "pattern" in part ? "pattern" : "";
    const meaning = [describeLabel(name), cause, confidence && `${confidence} sure`];
    const note = cause || (isSpan ? confidence : nothing);
    return html`<mark
      class="${hueOf(name, this.types)} ${isSpan ? "" : "token"}"
      title=${meaning.filter(Boolean).join(", ")}
      ><span>${words}</span> <small data-token=${first}><b>${name}</b> ${note}</small></mark
    >`;
  }

  #sentence(sentence: TaggedSentence, selected?: number): unknown[] {
    const { tokens, spans } = markPins(sentence.by("viterbi"), sentence.pins);
    const gapBefore = (token: number) =>
      token === 0 ? "" : sentence.stretch.slice(tokens[token - 1]!.end, tokens[token]!.start);
    const word = (token: number, gap = gapBefore(token)) =>
      html`${gap}<span data-token=${token} class=${token === selected ? "selected" : nothing}
          >${tokens[token]!.text}</span
        >`;
    const pieces: unknown[] = [];
    let next = 0;
    for (const part of this.types.length > 0 || spans.some((span) => !span.pattern)
      ? spans
      : tokens) {
      while (tokens[next]!.start < part.start) pieces.push(word(next++));
      const first = next;
      const words = [word(next++, "")];
      while ((tokens[next]?.start ?? Infinity) < part.end) words.push(word(next++));
      pieces.push(html`${gapBefore(first)}${this.#mark(part, first, words)}`);
    }
    while (next < tokens.length) pieces.push(word(next++));
    return pieces;
  }

  override render(): TemplateResult {
    const line = (sentence: TaggedSentence, index: number) => {
      const isCurrent = index === (this.current ?? 0);
      const selected = isCurrent ? this.selected : undefined;
      return guard(
        [sentence, isCurrent, selected],
        () =>
          html`<p dir="auto" class=${isCurrent ? "current" : ""}>
            ${this.#sentence(sentence, selected)}
          </p>`,
      );
    };
    return html`<div
      class="page scroll ${this.current === undefined ? "" : "several"}"
      tabindex="0"
      role="group"
      aria-label="The tagged text"
      @click=${this.#onClick}
    >
      ${this.sentences.map(line)}
    </div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-highlights": Highlights;
  }
}
