// The events that reach the page, and those by which the elements inside speak to their owners.
import type { ExerciseKind, Marking, Sentence } from "../../api/engine.ts";
import { messageOf } from "../../api/source.ts";
import type { State } from "./state.ts";

/** Each decoder's sentences. */
export type Decoded = Readonly<Record<"greedy" | "beam" | "viterbi", Sentence[]>>;

/** How an exercise stands, each time that it is checked. */
export interface Score extends Marking {
  exercise: ExerciseKind;
  seed: string;
  /** As they were typed, by the id of each blank. */
  entries: Record<string, string>;
  /** How often this variant has been checked, this time included. */
  checks: number;
  sawKey: boolean;
}

export interface TrellisEvents {
  /** After each tagging. Each decoder's sentences are unpacked when they are first read. */
  "trellis-result": CustomEvent<Decoded>;
  "trellis-error": CustomEvent<Error>;
  /** After each change that the user makes. */
  "trellis-state": CustomEvent<State>;
  "trellis-score": CustomEvent<Score>;
}

declare global {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- this adds to the DOM's own
  interface GlobalEventHandlersEventMap extends TrellisEvents {}
}

/** Fires an event that the element's owner hears, but that stays inside its shadow root. */
export function tell(element: Element, name: string, detail: unknown): void {
  element.dispatchEvent(new CustomEvent(name, { detail, bubbles: true }));
}

/** Fires an event that leaves every shadow root. */
export function announce(element: Element, name: keyof TrellisEvents, detail: unknown): void {
  element.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
}

export function announceResult(element: Element, decoded: Decoded): void {
  announce(element, "trellis-result", decoded);
}

export function announceFailure(element: Element, error: unknown): void {
  announce(element, "trellis-error", new Error(messageOf(error)));
}

/** Tells the elements above a view, up to its shadow root, that the user has changed it. */
export function announceState(view: Element, state: State): void {
  tell(view, "trellis-state", state);
}

/** The value of the form control that fired an event. */
export function valueOf(event: Event): string {
  return (event.target as HTMLInputElement).value;
}
