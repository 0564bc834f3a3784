// The box that holds the text. It holds all of it, so that selecting, replacing and the browser's
// own undo work as they do anywhere.
import { html, nothing, type ReactiveController, type ReactiveElement } from "lit";

import { clamp, count } from "../base/numbers.ts";
import { editBetween, type TextEdit } from "./tagged-text.ts";

/**
 * In characters. A browser takes seconds to lay out a book in a text box, so a longer text goes in
 * only when the user asks. Until then the box is empty, and what is put there replaces the text.
 */
const longestUnasked = 200_000;

export class TextBox implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #onEdit: (text: string, edit: TextEdit) => void;
  #text = "";
  /** The text, if the user has typed it or asked to edit it. */
  #asked?: string;
  /** What the box was last known to hold. Its own value has one kind of line end. */
  #held?: { box: HTMLTextAreaElement; value: string };

  constructor(host: ReactiveElement, onEdit: (text: string, edit: TextEdit) => void) {
    this.#host = host;
    this.#onEdit = onEdit;
    host.addController(this);
  }

  get #isSetAside(): boolean {
    return this.#text.length > longestUnasked && this.#text !== this.#asked;
  }

  hostUpdated(): void {
    const box = this.#host.renderRoot.querySelector("textarea");
    const value = this.#isSetAside ? "" : this.#text;
    // Writing to the box would move its caret, and wipe its own history of edits.
    if (!box || (this.#held?.box === box && this.#held.value === value)) return;
    box.value = value;
    this.#held = { box, value };
  }

  #edit(text: string): void {
    const edit = editBetween(this.#text.replace(/\r\n?/g, "\n"), text);
    this.#text = text;
    this.#onEdit(text, edit);
  }

  readonly #onInput = ({ target }: Event) => {
    const box = target as HTMLTextAreaElement;
    const { value } = box;
    this.#held = { box, value };
    this.#asked = value;
    this.#edit(value);
  };

  readonly #onPaste = (event: ClipboardEvent) => {
    const { value, selectionStart, selectionEnd, readOnly } = event.target as HTMLTextAreaElement;
    const pasted = event.clipboardData?.getData("text").replace(/\r\n?/g, "\n") ?? "";
    if (readOnly || pasted.length <= longestUnasked) return;
    event.preventDefault();
    this.#edit(value.slice(0, selectionStart) + pasted + value.slice(selectionEnd));
  };

  readonly #bringIn = () => {
    this.#asked = this.#text;
    this.#host.requestUpdate();
    this.#held?.box.focus();
  };

  render(text: string, readonly: boolean): unknown {
    this.#text = text;
    const isSetAside = this.#isSetAside;
    // For the browsers that cannot fit a box to its text.
    const start = isSetAside ? "" : text.slice(0, 400);
    const rows = clamp(start.split("\n").length + Math.floor(start.length / 70), 2, 6);
    const note = () =>
      html`<div class="bar hint">
        The text has ${count(text.length, "character")}, which would make this box slow. All of it
        is tagged.
        <button @click=${this.#bringIn}>Put it in the box</button>
      </div>`;
    return html`<textarea
        dir="auto"
        rows=${rows}
        aria-label="Text to tag"
        placeholder=${readonly ? nothing : `Type or paste ${isSetAside ? "to replace the" : "a"} text`}
        spellcheck="false"
        ?readonly=${readonly}
        @input=${this.#onInput}
        @paste=${this.#onPaste}
      ></textarea>
      ${isSetAside ? note() : nothing}`;
  }
}
