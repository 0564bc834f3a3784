import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import { unsafeHTML } from "lit/directives/unsafe-html.js";

import { define } from "../base/define.ts";
import { tell } from "../base/events.ts";
import { base } from "../base/theme.ts";
import type { Check } from "./content.ts";
import { tintStyles } from "./tints.ts";

const styles = css`
  :host {
    margin-block: 1.2em;
  }
  fieldset {
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  legend {
    margin-bottom: 0.4em;
    padding: 0;
    font-size: 1.0625em;
    line-height: 1.55;
  }
  code {
    font: 0.85em var(--mono);
    white-space: nowrap;
  }
  button {
    display: block;
    width: 100%;
    margin-top: 0.35em;
    padding: 0.45em 0.8em;
    text-align: start;
  }
  .right {
    --verdict: var(--good);
  }
  .wrong {
    --verdict: var(--bad);
  }
  button[aria-pressed="true"] {
    border-color: var(--verdict);
    background: color-mix(in srgb, var(--verdict) 9%, var(--paper));
  }
  b {
    color: var(--verdict);
  }
  @media print {
    [role="status"] {
      display: none;
    }
    button {
      min-height: 0;
      padding-block: 0.1em;
    }
    button[aria-pressed="true"] {
      border-color: var(--line);
      background: none;
    }
  }
`;

/** A question, with a reply to each choice. Fires `trellis-answer` with the index of the choice. */
@define("trellis-check")
export class CheckElement extends LitElement {
  static override styles = [base, tintStyles, styles];

  @property({ attribute: false }) check!: Check;
  @property({ attribute: false }) chosen?: number;

  override render(): TemplateResult {
    const { question, choices } = this.check;
    const chosen = choices[this.chosen ?? -1];
    const button = ({ answer }: Check["choices"][number], index: number) =>
      html`<button
        aria-pressed=${index === this.chosen}
        @click=${() => tell(this, "trellis-answer", index)}
      >
        ${unsafeHTML(answer)}
      </button>`;
    const reply =
      chosen &&
      html`<b>${chosen.isRight ? "Right." : "Not quite."}</b> ${unsafeHTML(chosen.feedback)}`;
    return html`<fieldset class=${chosen?.isRight ? "right" : "wrong"}>
      <legend>${unsafeHTML(question)}</legend>
      ${choices.map(button)}
      <p role="status">${reply ?? nothing}</p>
    </fieldset>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-check": CheckElement;
  }
}
