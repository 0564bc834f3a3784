// The element's side of base/history.ts: a history for each view, its buttons and its keys.
import { css, html, nothing, type ReactiveElement, type TemplateResult } from "lit";

import { type Edit, History, type StateEdit } from "./base/history.ts";
import { type State, viewOf } from "./base/state.ts";

export const undoStyles = css`
  .undo {
    width: fit-content;
    margin-block: 0.5em;
    padding: 0.2em 0.3em 0.2em 0.8em;
    gap: 0 0.25em;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
    font-size: 0.9em;
  }
  /* Just after an edit it stays in sight, wherever in a long view the edit was made. */
  .undo.fresh {
    position: sticky;
    bottom: 0.5em;
    box-shadow: 0 2px 10px #0003;
  }
  .undo [aria-disabled="true"] {
    color: var(--faint);
    cursor: default;
  }
`;

export class Undo {
  readonly #histories = new Map<string, History>();
  readonly #host: ReactiveElement;
  readonly #state: () => State;
  readonly #setState: (state: State) => void;

  constructor(host: ReactiveElement, state: () => State, setState: (state: State) => void) {
    this.#host = host;
    this.#state = state;
    this.#setState = setState;
    host.addEventListener("trellis-undo", (event) => {
      event.stopPropagation();
      const { detail } = event as CustomEvent<Edit | StateEdit>;
      this.#history.record("before" in detail ? this.#exchange(detail) : detail);
      host.requestUpdate();
    });
    host.addEventListener("keydown", (event) => this.#onKey(event));
  }

  get #history(): History {
    const view = viewOf(this.#state());
    if (!this.#histories.has(view)) this.#histories.set(view, new History());
    return this.#histories.get(view)!;
  }

  /** The user has made a change, which may be one that is not recorded. */
  noteChange(): void {
    this.#history.isFresh = false;
  }

  /** Undoing puts the present state aside, so that Redo also brings back what was done since. */
  #exchange({ name, before }: StateEdit): Edit {
    let other = before;
    const exchange = () => {
      const present = this.#state();
      this.#setState(other);
      other = present;
    };
    return { name, undo: exchange, redo: exchange };
  }

  #go(way: "undo" | "redo"): void {
    this.#history[way]();
    this.#host.requestUpdate();
  }

  #onKey(event: KeyboardEvent): void {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
    const way = key === "z" && !event.shiftKey ? "undo" : "redo";
    const { done, undone, isFresh } = this.#history;
    // What was typed since the last edit is for the field itself to undo.
    const isTyping = (event.composedPath()[0] as Element).matches("input, textarea") && !isFresh;
    if (isTyping || event.defaultPrevented || (way === "undo" ? done : undone).length === 0) return;
    event.preventDefault();
    this.#go(way);
  }

  render(): TemplateResult {
    const { done, undone, news, isFresh } = this.#history;
    // A button that is truly disabled would drop the keyboard's focus.
    const button = (label: string, way: "undo" | "redo", edit?: Edit) =>
      html`<button
        class="quiet"
        title=${edit?.name ?? nothing}
        aria-disabled=${!edit}
        @click=${() => this.#go(way)}
      >
        ${label}
      </button>`;
    return html`<div class=${news ? `undo bar ${isFresh ? "fresh" : ""}` : "hidden"}>
      <span aria-live="polite">${news && `${news}.`}</span>
      ${news && [button("Undo", "undo", done.at(-1)), button("Redo", "redo", undone.at(-1))]}
    </div>`;
  }
}
