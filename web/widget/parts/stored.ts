import { Task } from "@lit/task";
import { css, html, LitElement, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";

import { define } from "../base/define.ts";
import { offerUndo } from "../base/history.ts";
import { count, fileSize } from "../base/numbers.ts";
import { type Entry, noStore, partSeparator } from "../base/storage.ts";
import { base } from "../base/theme.ts";

/** The entries of each thing. Most things have one. */
function things(entries: readonly Entry[]): Entry[][] {
  const byThing = new Map<string, Entry[]>();
  for (const entry of entries) {
    const thing = entry.key.split(partSeparator)[0]!;
    if (!byThing.has(thing)) byThing.set(thing, []);
    byThing.get(thing)!.push(entry);
  }
  return [...byThing.values()];
}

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
    offerUndo(this, { name: `Forgot ${count(things(entries).length, "stored item")}`, undo, redo });
  }

  override render(): TemplateResult {
    const entries = this.#entries.value;
    if (!entries?.length) return html`<p class="hint">${entries && "Nothing is stored."}</p>`;
    const item = (parts: Entry[]) => {
      const { description } = parts.at(-1)!;
      const size = fileSize(parts.reduce((sum, { bytes }) => sum + bytes, 0));
      return html`<li class="bar">
        ${description} <span class="hint">${size}</span>
        <button
          class="quiet"
          aria-label="Forget: ${description}"
          @click=${() => this.#forget(parts)}
        >
          Forget
        </button>
      </li>`;
    };
    return html`<p class="hint">
        These are kept on this device, so that a reload loses nothing. What you forget stays on show
        until you leave the page, and is stored again if you change it.
      </p>
      <ul>
        ${things(entries).map(item)}
      </ul>
      <p><button @click=${() => this.#forget(entries)}>Forget everything</button></p>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-stored": Stored;
  }
}
