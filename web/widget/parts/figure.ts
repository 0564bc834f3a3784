import { css, html, LitElement, type TemplateResult } from "lit";
import { property, query } from "lit/decorators.js";

import { define } from "../base/define.ts";
import { download } from "../base/files.ts";
import { base } from "../base/theme.ts";

/** Wraps any HTML or SVG, and offers it as an SVG file. The slot "controls" stands beside that. */
@define("trellis-figure")
export class Figure extends LitElement {
  static override styles = [
    base,
    css`
      .bar {
        flex-wrap: nowrap;
        align-items: start;
        margin-top: 0.25em;
      }
      slot[name] {
        display: flex;
        flex: 1;
        flex-wrap: wrap;
        align-items: center;
        gap: inherit;
        min-width: 0;
      }
      button.quiet {
        flex: none;
        min-height: 24px;
        padding-inline: 0.3em;
        background: var(--paper);
        color: var(--faint);
        font-size: 0.8em;
      }
      @media print {
        button.quiet {
          display: none;
        }
      }
      @media (hover: hover) {
        :host(:not(:hover, :focus-within)) button {
          opacity: 0;
        }
      }
    `,
  ];

  /** The file's name, without its ending. */
  @property() name = "figure";
  @query("slot:not([name])") private content!: HTMLSlotElement;
  @query("button") private button!: HTMLButtonElement;

  async #save(): Promise<void> {
    const { toSvg } = await import("./save-svg.ts");
    // The button has the page's colour, and a style gives that only where it is in use.
    const paper = getComputedStyle(this.button).backgroundColor;
    download(`${this.name}.svg`, toSvg(this.content, paper), "image/svg+xml");
  }

  override render(): TemplateResult {
    return html`<slot></slot>
      <div class="bar">
        <slot name="controls"></slot>
        <button class="quiet" aria-label="Save SVG: ${this.name}" @click=${this.#save}>
          Save SVG
        </button>
      </div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-figure": Figure;
  }
}
