import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";

import type { Sentence, Span, Token } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { tell } from "../base/events.ts";
import { describeLabel } from "../base/glossary.ts";
import { hueOf } from "../base/hues.ts";
import { percent } from "../base/numbers.ts";
import { base } from "../base/theme.ts";

/** A place in the text that was clicked: a sentence's index, and perhaps a token's within it. */
export interface Pick {
  sentence: number;
  token?: number;
}

/** A text with its spans marked or, if there are no `types`, each token. Fires `trellis-pick`. */
@define("trellis-highlights")
export class Highlights extends LitElement {
  static override styles = [
    base,
    css`
      p {
        margin: 0.2em 0;
        font-size: 1.15em;
        line-height: 2;
        overflow-wrap: anywhere;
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
      .other {
        color: var(--faint);
        cursor: pointer;
      }
      .other mark {
        background: color-mix(in srgb, var(--hue) 13%, var(--paper));
      }
      .current:not(:has(.token)) {
        padding-bottom: 0.25em;
        border-bottom: 2px solid var(--line);
      }
    `,
  ];

  /** The text that the offsets of `sentences` count in. */
  @property({ attribute: false }) text = "";
  @property({ attribute: false }) sentences: readonly Sentence[] = [];
  /** The model's types of span. */
  @property({ attribute: false }) types: readonly string[] = [];
  /** The index of a sentence to set off from the others. */
  @property({ attribute: false }) current?: number;

  #mark(part: Span | Token, pick: Pick): TemplateResult {
    const isSpan = "type" in part;
    const name = isSpan ? part.type : part.label;
    const confidence = part.confidence === undefined ? "" : percent(part.confidence);
    const meaning = [describeLabel(name), confidence && `${confidence} sure`].filter(Boolean);
    return html`<mark
      class="${hueOf(name, this.types)} ${isSpan ? "" : "token"}"
      title=${meaning.join(", ")}
      @click=${(event: Event) => this.#pick(event, pick)}
      ><span>${part.text}</span>
      <small><b>${name}</b> ${isSpan ? confidence : nothing}</small></mark
    >`;
  }

  #pick(event: Event, pick: Pick): void {
    event.stopPropagation();
    tell(this, "trellis-pick", pick);
  }

  #sentence(sentence: number): TemplateResult {
    const { tokens, spans } = this.sentences[sentence]!;
    const pieces: unknown[] = [];
    let offset = tokens[0]?.start ?? 0;
    for (const part of this.types.length > 0 || spans.length > 0 ? spans : tokens) {
      const token = tokens.findIndex(({ start }) => start === part.start);
      pieces.push(this.text.slice(offset, part.start), this.#mark(part, { sentence, token }));
      offset = part.end;
    }
    pieces.push(this.text.slice(offset, tokens.at(-1)?.end ?? 0));
    const role = sentence === this.current ? "current" : "other";
    return html`<span
        class=${this.current === undefined ? "" : role}
        @click=${(event: Event) => this.#pick(event, { sentence })}
        >${pieces}</span
      >${" "}`;
  }

  /** The sentences' indices, by paragraph. Each paragraph has a direction of its own. */
  #paragraphs(): number[][] {
    const paragraphs: number[][] = [];
    this.sentences.forEach(({ tokens }, index) => {
      const gap = this.text.slice(this.sentences[index - 1]?.tokens.at(-1)?.end, tokens[0]?.start);
      if (index === 0 || gap.includes("\n")) paragraphs.push([]);
      paragraphs.at(-1)!.push(index);
    });
    return paragraphs;
  }

  override render(): TemplateResult[] {
    return this.#paragraphs().map(
      (indices) => html`<p dir="auto">${indices.map((index) => this.#sentence(index))}</p>`,
    );
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-highlights": Highlights;
  }
}
