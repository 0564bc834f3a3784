// The views other than tagging, by the name that a state's `view` gives them. Each is loaded when
// it is first shown.
import type { View } from "./parts/view.ts";

export const views: Record<string, () => Promise<View>> = {
  learn: async () => new (await import("./learn/view.ts")).default(),
  compare: async () => new (await import("./compare/view.ts")).default(),
  hand: async () => new (await import("./hand/view.ts")).default(),
  train: async () => new (await import("./train/view.ts")).default(),
  label: async () => new (await import("./label/view.ts")).default(),
  exercise: async () => new (await import("./exercise/view.ts")).default(),
  embed: async () => new (await import("./embed/view.ts")).default(),
};
