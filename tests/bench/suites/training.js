// Training with each side's own word features, on parts of speech and on entities.
import { raceBoth } from "../lib/crfsuite.js";

/** @param {import("../lib/bench.js").Bench} bench */
export default async function (bench) {
  for (const part of ["train", "test"]) {
    const file = bench.corpus(`ud-english-ewt/en_ewt-ud-${part}.conllu`);
    bench.trellis("convert", file, "--words-only", "-o", `ewt-${part}.conll`);
  }
  await raceBoth(bench, { name: "EWT UPOS", train: "ewt-train.conll", test: "ewt-test.conll" });

  const gmb = bench.corpus("gmb-course/GMB_dataset_utf8.txt");
  for (const [name, column] of Object.entries({ "GMB entities": "Tag", "GMB Penn tags": "POS" })) {
    const parts = ["--split", "2799,200", "-o", "gmb-train.conll", "-o", "gmb-test.conll"];
    bench.trellis("convert", gmb, "--label-column", column, "--words-only", ...parts);
    await raceBoth(bench, { name, train: "gmb-train.conll", test: "gmb-test.conll" });
  }
}
