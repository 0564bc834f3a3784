// The views other than tagging, by the name that a state's `view` gives them. Each is loaded when
// it is first shown.
import type { State } from "./state.ts";

/** Shows its `state`, and calls announceState() when the user changes it. */
export type View = HTMLElement & { state: State };

export const views: Record<string, () => Promise<View>> = {
  compare: async () => new (await import("../site/compare/view.ts")).default(),
  hand: async () => new (await import("../site/hand/view.ts")).default(),
  train: async () => new (await import("../site/train/view.ts")).default(),
  embed: async () => new (await import("../site/embed/view.ts")).default(),
};
