// Undo and redo for edits that destroy something. The element keeps a history for each view, and
// shows the buttons and takes Ctrl+Z and Ctrl+Shift+Z itself.
//
// For an edit of its state, a view only names what happened, in the past tense:
//   this.change({ labels }, "Renamed the labels")   or   this.replace(state, "Opened a preset")
// For anything else, any element inside the widget says how to take it back:
//   offerUndo(this, { name: "Removed run 2", undo: () => ..., redo: () => ... })
import type { State } from "./state.ts";

export interface Edit {
  name: string;
  undo(): void;
  redo(): void;
}

/** An edit that has replaced the state `before`. */
export interface StateEdit {
  name: string;
  before: State;
}

/** Call it after the edit has been made. */
export function offerUndo(source: Element, detail: Edit | StateEdit): void {
  source.dispatchEvent(new CustomEvent("trellis-undo", { detail, bubbles: true, composed: true }));
}

const mostEdits = 100;

export class History {
  readonly done: Edit[] = [];
  readonly undone: Edit[] = [];
  /** What last happened, such as "Undone: Renamed the labels". */
  news = "";
  /** Whether the user has changed nothing since. */
  isFresh = false;

  record(edit: Edit): void {
    if (this.done.push(edit) > mostEdits) this.done.shift();
    this.undone.length = 0;
    this.#report(edit.name);
  }

  undo(): void {
    const edit = this.done.pop();
    if (!edit) return;
    edit.undo();
    this.undone.push(edit);
    this.#report(`Undone: ${edit.name}`);
  }

  redo(): void {
    const edit = this.undone.pop();
    if (!edit) return;
    edit.redo();
    this.done.push(edit);
    this.#report(edit.name);
  }

  #report(news: string): void {
    this.news = news;
    this.isFresh = true;
  }
}
