import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

import { loadTagger, train } from "../../web/api/engine.ts";
import { lecture, optionsOf } from "../../web/widget/train/recipe.ts";
import { corpus } from "../support/corpora.ts";

/** What scikit-learn's logistic regression gives on the same features, once it has converged. */
const converged = [
  { accuracy: 87.43 },
  { accuracy: 88.75 },
  { accuracy: 91.42 },
  { accuracy: 93.27, precision: 71.3, recall: 57.7, f1: 63.8 },
];

test.for(converged.map((figures, run) => ({ figures, run })))(
  "run $run of the page's lecture preset reaches the converged figures",
  async ({ figures, run }, { skip }) => {
    const { state } = lecture[run]!;
    const source = {
      content: readFileSync(corpus(skip, "gmb-course/GMB_dataset_utf8.txt")),
      labelColumn: state.corpus === "gmb-ner" ? "Tag" : "POS",
    };
    const options = await optionsOf(state);
    const tagger = await loadTagger((await train(source, { ...options, holdOutLast: 200 })).model);
    const found = await tagger.evaluate(
      { ...source, slice: [-200] },
      { strict: true, constraints: options.constraints },
    );
    for (const [name, figure] of Object.entries(figures)) {
      const gap = Math.abs(100 * found[name as keyof typeof figures]! - figure);
      expect(gap, name).toBeLessThan(name === "accuracy" ? 0.1 : 0.3);
    }
  },
);
