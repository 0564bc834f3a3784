// Written by web/site/build/opening.ts when the site is built.
declare module "virtual:trellis-shipped" {
  export const shippedModels: readonly string[];
  export const taggedOpening:
    | {
        info: import("../../api/engine.ts").ModelInfo;
        comparison: import("../../api/engine.ts").Comparison;
        analysis: import("../../api/engine.ts").Analysis;
      }
    | undefined;
}
