// Whatever a reader types into a figure, or an address holds, it is drawn or refused in words.
import { expect, test, vi } from "vitest";

import type { Lesson } from "../../../web/widget/learn/lesson.ts";
import { figures } from "./course.ts";

vi.mock("../../../web/widget/models/models.ts", async () => {
  const { loadTagger } = await import("../../../web/api/engine.ts");
  const { shippedModel } = await import("../../support/paths.ts");
  return { loadModel: (name: string) => loadTagger(shippedModel(name)) };
});

const files = import.meta.glob<{ default: Lesson<unknown> }>(
  "../../../web/widget/learn/figures/*.ts",
  { eager: true },
);

const oddValues = [
  "",
  " \n",
  "a",
  "a/B",
  "-7.5",
  "1e99",
  "Ünï 字/X 🙂 constructor",
  "w ".repeat(50),
];

/** The chapter chooses these, and no control changes them. */
const fixed = ["model", "models", "lanes", "example"];

test.for(figures)("figure $number, $id", async ({ lesson: name, settings }) => {
  const lesson = files[`../../../web/widget/learn/figures/${name}.ts`]!.default;
  const given = { ...lesson.defaults, ...settings };
  const names = new Set([...Object.keys(given), ...(lesson.drawingOnly ?? [])]);
  if (name === "compared") names.add("text");
  const usual = await lesson.compute(given);
  for (const key of [...names].filter((one) => !fixed.includes(one))) {
    for (const value of oddValues) {
      const panel = { state: { ...given, [key]: value }, change: vi.fn(), width: 320 };
      const computing = async () =>
        lesson.drawingOnly?.includes(key) ? usual : await lesson.compute(panel.state);
      const result = await computing().catch((error: unknown) => {
        // A TypeError or a RangeError would be the figure's own fault.
        expect((error as Error).name, `${key}=${value}: ${String(error)}`).toMatch(
          /^(Trellis)?Error$/,
        );
        return usual;
      });
      // The last result is drawn under the new state, until the new result has come.
      const drawn = [
        lesson.controls?.(panel),
        lesson.draw(usual, panel),
        lesson.draw(result, panel),
      ];
      const values = JSON.stringify(drawn, (_, one: unknown) => (Number.isNaN(one) ? "NaN" : one));
      expect(/.{0,40}(NaN|undefined).{0,40}/.exec(values)?.[0], `${key}=${value}`).toBeUndefined();
    }
  }
});
