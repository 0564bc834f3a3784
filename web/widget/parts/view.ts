import "./loading.ts";

import { html, LitElement, nothing } from "lit";
import { property } from "lit/decorators.js";

import { messageOf } from "../../api/source.ts";
import { announceState } from "../base/events.ts";
import { changed, type Changes, type State } from "../base/state.ts";

/** A view draws its `state` and nothing else, so that an address can bring it back. */
export abstract class View extends LitElement {
  @property({ attribute: false }) state: State = {};
  /** Hides or disables whatever would change the text, the numbers or the models. */
  @property({ type: Boolean }) readonly = false;

  protected readonly change = (changes: Changes): void =>
    this.replace(changed(this.state, changes));

  protected replace(state: State): void {
    this.state = state;
    announceState(this, state);
  }
}

/** The entry of `table` that a state names, or else the first. */
export function chosen<Entry extends { id: string }>(table: readonly Entry[], id?: string): Entry {
  return table.find((entry) => entry.id === id) ?? table[0]!;
}

export function failure(error: unknown): unknown {
  if (!error) return nothing;
  const message = messageOf(error).replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
  return html`<p class="error" role="alert">${message}</p>`;
}

/** Stands in for a result that is still to come, unless its work has failed. */
export function pending(error: unknown): unknown {
  return error ? nothing : html`<trellis-loading></trellis-loading>`;
}
