import "./loading.ts";

import { html, LitElement, nothing } from "lit";
import { property } from "lit/decorators.js";

import { announceState } from "../base/events.ts";
import { offerUndo } from "../base/history.ts";
import { changed, type Changes, type State } from "../base/state.ts";
import { noStore } from "../base/storage.ts";

/** A view draws its `state` and nothing else, so that an address can bring it back. */
export abstract class View extends LitElement {
  @property({ attribute: false }) state: State = {};
  /** Hides or disables whatever would change the text, the numbers or the models. */
  @property({ type: Boolean }) readonly = false;
  /** For what is too large for a state: see base/storage.ts. It never changes. */
  @property({ attribute: false }) store = noStore;

  protected readonly change = (changes: Changes, destroys?: string): void =>
    this.replace(changed(this.state, changes), destroys);

  /** @param destroys names an edit that loses something, which can then be undone */
  protected replace(state: State, destroys?: string): void {
    const before = this.state;
    this.state = state;
    announceState(this, state);
    if (destroys) offerUndo(this, { name: destroys, before });
  }
}

/** The entry of `table` that a state names, or else the first. */
export function chosen<Entry extends { id: string }>(table: readonly Entry[], id?: string): Entry {
  return table.find((entry) => entry.id === id) ?? table[0]!;
}

/** Stands in for a result that is still to come, unless its work has failed. */
export function pending(error: unknown): unknown {
  return error ? nothing : html`<trellis-loading></trellis-loading>`;
}
