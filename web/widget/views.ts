// The views other than tagging, by the name that a state's `view` gives them. Each is loaded when
// it is first shown.
import type { State } from "./state.ts";

/** Shows its `state`, and calls announceState() when the user changes it. */
export type View = HTMLElement & { state: State };

export const views: Record<string, () => Promise<View>> = {};
