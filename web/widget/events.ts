// The events that reach the page. They bubble, and leave shadow roots.
import type { State } from "./state.ts";
import type { Decoded } from "./tag/result.ts";

export interface TrellisEvents {
  /** After each tagging. Each decoder's sentences are unpacked when they are first read. */
  "trellis-result": CustomEvent<Decoded>;
  "trellis-error": CustomEvent<Error>;
  /** After each change that the user makes. */
  "trellis-state": CustomEvent<State>;
}

declare global {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- this adds to the DOM's own
  interface GlobalEventHandlersEventMap extends TrellisEvents {}
}

function announce(element: Element, name: keyof TrellisEvents, detail: unknown): void {
  element.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
}

export function announceResult(element: Element, decoded: Decoded): void {
  announce(element, "trellis-result", decoded);
}

export function announceFailure(element: Element, message: string): void {
  announce(element, "trellis-error", new Error(message));
}
