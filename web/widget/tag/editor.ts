import { css, html, LitElement, type PropertyValues, type TemplateResult } from "lit";
import { property, query } from "lit/decorators.js";

import { define } from "../base/define.ts";
import { tell } from "../base/events.ts";
import { count } from "../base/numbers.ts";
import { base } from "../base/theme.ts";

/** The detail of `trellis-edit`. */
export interface Edit {
  text: string;
  caret: number;
}

/** A browser takes seconds to lay out a book in a text box, so the box holds one part of it. */
const longestWhole = 8000;
const partLength = 2000;

/** A box for a text of any length. */
@define("trellis-editor")
export class Editor extends LitElement {
  static override styles = [
    base,
    css`
      textarea[dir][dir] {
        display: block;
        width: 100%;
        min-height: 2.8em;
        max-height: 10.5em;
        padding: 0.6em 0.8em;
        border-color: color-mix(in srgb, var(--ink) 45%, var(--paper));
        border-radius: var(--radius);
        font-size: 1.1em;
        resize: vertical;
        field-sizing: content;
      }
      textarea[dir][readonly] {
        border-color: var(--line);
        background: var(--panel);
      }
    `,
  ];

  @property({ attribute: false }) text = "";
  /** An offset in the text that should be in the box. */
  @property({ attribute: false }) offset = 0;
  @property({ type: Boolean }) readonly = false;
  @query("textarea") private box!: HTMLTextAreaElement;

  /** The box holds `text.slice(from, to)`. */
  #held?: { text: string; from: number; to: number };
  #needsFilling = false;

  protected override willUpdate(changed: PropertyValues<this>): void {
    const { text, offset } = this;
    const held = this.#held;
    const hasLeft = held && changed.has("offset") && (offset < held.from || offset > held.to);
    if (held?.text === text && (!hasLeft || this.matches(":focus-within"))) return;
    const isWhole = text.length <= longestWhole;
    const from = isWhole || offset >= text.length ? 0 : offset;
    const rest = text.slice(from, isWhole ? undefined : from + partLength);
    const reachesEnd = from + rest.length === text.length;
    const lastSpace = reachesEnd ? -1 : rest.search(/\s+\S*$/);
    this.#held = { text, from, to: from + (lastSpace > 0 ? lastSpace : rest.length) };
    this.#needsFilling = true;
  }

  protected override updated(): void {
    const { text, from, to } = this.#held!;
    if (this.#needsFilling) this.box.value = text.slice(from, to);
    this.#needsFilling = false;
  }

  #replacePart(part: string): string {
    const { text, from, to } = this.#held!;
    return text.slice(0, from) + part + text.slice(to);
  }

  #onInput(): void {
    const { value, selectionStart } = this.box;
    const { from } = this.#held!;
    this.#held = { text: this.#replacePart(value), from, to: from + value.length };
    this.#tell(this.#held.text, from + selectionStart);
  }

  #onPaste(event: ClipboardEvent): void {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (this.readonly || pasted.length <= longestWhole) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = this.box;
    const part = value.slice(0, selectionStart) + pasted + value.slice(selectionEnd);
    this.#tell(this.#replacePart(part), this.#held!.from + selectionStart);
  }

  #tell(text: string, caret: number): void {
    tell(this, "trellis-edit", { text, caret } satisfies Edit);
  }

  override render(): TemplateResult {
    const { text, from, to } = this.#held!;
    return html`<textarea
        dir="auto"
        rows="2"
        aria-label="Text to tag"
        placeholder="Type or paste a text"
        spellcheck="false"
        ?readonly=${this.readonly}
        @input=${this.#onInput}
        @paste=${this.#onPaste}
      ></textarea>
      <div class="bar hint" ?hidden=${to - from === text.length}>
        All ${count(text.length, "character")} are tagged. The box holds the part that you are at.
        <button class="quiet" ?hidden=${this.readonly} @click=${() => this.#tell("", 0)}>
          Clear the text
        </button>
      </div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-editor": Editor;
  }
}
