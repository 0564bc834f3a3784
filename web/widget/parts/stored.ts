import { Task } from "@lit/task";
import { css, html, LitElement, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";

import { define } from "../base/define.ts";
import { offerUndo } from "../base/history.ts";
import { count, fileSize } from "../base/numbers.ts";
import { type Entry, noStore } from "../base/storage.ts";
import { base } from "../base/theme.ts";

/** Lists what a store holds, and forgets it. The element shows it, so no view need. */
@define("trellis-stored")
export class Stored extends LitElement {
  static override styles = [
    base,
    css`
      ul {
        margin: 0 0 0.5em;
        padding: 0;
        font-size: 0.9em;
        overflow-wrap: anywhere;
      }
    `,
  ];

  @property({ attribute: false }) store = noStore;

  readonly #entries = new Task(this, {
    args: () => [this.store] as const,
    task: ([store]) => store.list(),
  });
  readonly #refresh = () => void this.#entries.run();

  override connectedCallback(): void {
    super.connectedCallback();
    this.store.addEventListener("change", this.#refresh);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.store.removeEventListener("change", this.#refresh);
  }

  async #forget(entries: Entry[]): Promise<void> {
    const { store } = this;
    const values = await Promise.all(entries.map(({ key }) => store.load(key)));
    const redo = () => entries.forEach(({ key }) => store.remove(key));
    const undo = () =>
      entries.forEach(({ key, description }, at) => store.save(key, description, values[at]));
    redo();
    offerUndo(this, { name: `Forgot ${count(entries.length, "stored item")}`, undo, redo });
  }

  override render(): TemplateResult {
    const entries = this.#entries.value;
    if (!entries?.length) return html`<p class="hint">${entries && "Nothing is stored."}</p>`;
    const item = (entry: Entry) =>
      html`<li class="bar">
        ${entry.description} <span class="hint">${fileSize(entry.bytes)}</span>
        <button
          class="quiet"
          aria-label="Forget: ${entry.description}"
          @click=${() => this.#forget([entry])}
        >
          Forget
        </button>
      </li>`;
    return html`<p class="hint">
        These are kept on this device, so that a reload loses nothing. What you forget stays on show
        until you leave the page, and is stored again if you change it.
      </p>
      <ul>
        ${entries.map(item)}
      </ul>
      <p><button @click=${() => this.#forget(entries)}>Forget everything</button></p>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-stored": Stored;
  }
}
