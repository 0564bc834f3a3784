// Holds each claim of the guided examples against the models that it uses.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

import { loadTagger } from "../../web/api/engine.ts";
import { wordsOf } from "../../web/widget/base/format.ts";
import { align } from "../../web/widget/compare/alignment.ts";
import { compare, type LaneResult } from "../../web/widget/compare/comparison.ts";
import { examples } from "../../web/widget/compare/examples.ts";
import { decodeLanes, encodeLanes } from "../../web/widget/compare/lanes.ts";
import { toys } from "../../web/widget/compare/toys.ts";
import { corpus } from "../support/corpora.ts";
import { shippedModel } from "../support/paths.ts";

/** An example's lanes, after the edit that its exercise asks for, if one is given. */
async function lanesOf(id: string, from = "", to = ""): Promise<LaneResult[]> {
  const { lanes, text, gold = "" } = examples.find((example) => example.id === id)!;
  expect(`${text} ${gold}`).toContain(from);
  const results = decodeLanes(lanes).map(async (lane) => {
    const tagger = await (toys.get(lane.model)?.() ?? loadTagger(shippedModel(lane.model)));
    return { ...lane, tagger };
  });
  const loaded = await Promise.all(results);
  return (await compare(loaded, text.replace(from, to), wordsOf(gold.replace(from, to)))).lanes;
}

const tokensOf = (lane?: LaneResult) => lane!.sentences.flatMap(({ tokens }) => tokens);
const accuracies = (lanes: LaneResult[]) => lanes.map(({ evaluation }) => evaluation?.accuracy);

/** For each lane, the labels that it gives to these words. */
function labelsAt(lanes: LaneResult[], words: RegExp): string[] {
  return lanes.map((lane) =>
    tokensOf(lane)
      .flatMap(({ text, label }) => (words.test(text) ? label : []))
      .join(" "),
  );
}

test("unknown words get one label from the word model, and the right ones from the others", async () => {
  const lanes = await lanesOf("nonsense");
  const [ofWordModel] = labelsAt(lanes, /plorious|snorks|gleeping|imly|blorn|zorbled|grimbles/);
  expect(new Set(wordsOf(ofWordModel!)).size).toBe(1);
  expect(accuracies(lanes).slice(1)).toEqual([1, 1]);
  const edited = await lanesOf("nonsense", "blorn had zorbled", "Blorn had zorbling");
  expect(labelsAt(edited, /Blorn|zorbling/).slice(1)).toEqual(["NNP VBG", "NNP VBG"]);
});

test("“back” is a noun, an adverb and a verb, except to the word model", async () => {
  expect(labelsAt(await lanesOf("back"), /back/)).toEqual([
    "RB RB RB",
    "NN RB VB",
    "NOUN ADV VERB",
  ]);
});

test("a determiner turns “help” into a noun, through the HMM's transitions", async () => {
  const lanes = await lanesOf("determiner");
  expect(labelsAt(lanes, /help/)).toEqual(["VB", "NN"]);
  expect(labelsAt(await lanesOf("determiner", "the", "to"), /help/)[1]).toBe("VB");
  const { tagger } = lanes[1]!;
  const [from, noun, verb] = ["DT", "NN", "VB"].map((label) => tagger.info.labels.indexOf(label));
  const row = (await tagger.inspect()).transitions!.pairs[from!]!;
  expect(Math.exp(row[noun!]! - row[verb!]!)).toBeGreaterThan(100);
});

test("always O has 85% accuracy and F 0, and one wrong token costs the CRF half its F", async () => {
  const [always, crf] = await lanesOf("accuracy");
  expect(always!.evaluation).toMatchObject({ tokens: 20, accuracy: 0.85, f1: 0 });
  expect(crf!.evaluation).toMatchObject({ accuracy: 1, f1: 1 });
  const [, marred] = await lanesOf("accuracy", "I-per", "O");
  expect(marred!.evaluation).toMatchObject({ accuracy: 0.95, f1: 0.5 });
});

test("only the local model without constraints writes illegal IOB", async () => {
  const isIllegal = (lane: LaneResult) => tokensOf(lane).some(({ illegal }) => illegal);
  const edited = await lanesOf("illegal", "the United Nations", "Annan");
  for (const lanes of [await lanesOf("illegal"), edited]) {
    expect(lanes.map(isIllegal)).toEqual([true, false, false]);
  }
});

test("greedy and the narrow beam end below Viterbi's path, which is right", async () => {
  const [greedy, beam, viterbi] = (await lanesOf("search")).map(({ sentences }) => sentences[0]!);
  expect(viterbi!.spans).toMatchObject([{ text: "Washington Post", type: "org" }]);
  expect(Math.max(greedy!.score, beam!.score)).toBeLessThan(viterbi!.score);
});

test("greedy spoils the CRF's answer, and not the MEMM's", async () => {
  const [greedyCrf, ...others] = accuracies(await lanesOf("greedy"));
  expect(greedyCrf).toBeLessThan(1);
  expect(others).toEqual([1, 1, 1]);
  const edited = await lanesOf(
    "greedy",
    "American Red Cross sent tents",
    "African Union sent observers",
  );
  const [wrong, ...right] = labelsAt(edited, /African|Union/);
  expect(right).toEqual(Array(3).fill("B-org I-org"));
  expect(wrong).not.toBe(right[0]);
});

test("on held-out sentences too, greedy costs the CRF far more than the MEMM", async ({ skip }) => {
  const content = readFileSync(corpus(skip, "gmb-course/GMB_dataset_utf8.txt"));
  const scoring = (await lanesOf("greedy")).map(({ tagger, method }) =>
    tagger.evaluate({ content, slice: [-200] }, method.options),
  );
  const [greedyCrf, crf, greedyMemm, memm] = (await Promise.all(scoring)).map(({ f1 }) => f1!);
  expect(crf! - greedyCrf!).toBeGreaterThan(0.01);
  expect(memm! - greedyMemm!).toBeLessThan((crf! - greedyCrf!) / 4);
});

test("the MEMM keeps its prior whatever the second word, and the CRF lets that decide", async () => {
  const [memm, crf] = (await lanesOf("label-bias")).map((lane) => tokensOf(lane)[0]!);
  expect(memm!.label).toBe("B-PER");
  expect(memm!.confidence).toBeCloseTo(0.75, 2);
  expect(crf!.label).toBe("B-LOC");
  expect(crf!.confidence).toBeGreaterThan(0.9);
  const [edited] = await lanesOf("label-bias", "Hall", "Jefferson");
  expect(tokensOf(edited)[0]!.confidence).toBeCloseTo(memm!.confidence!, 4);
});

test("models that cut a text differently are aligned by offsets", async () => {
  const text = "A well-known cook. She left.";
  const tagger = await loadTagger(shippedModel("en-upos"));
  const cuts = await Promise.all([
    tagger.tag(text, { tokenizer: "ud" }),
    tagger.tag(text, { tokenizer: "whitespace", sentences: "lines" }),
  ]);
  const [passage, ...rest] = align(text, cuts);
  expect(rest).toEqual([]);
  expect(passage!.pieces.join(" ")).toBe("A well - known cook . She left .");
  expect(passage!.rows[1]!.map(({ columns }) => columns)).toEqual([1, 3, 2, 1, 2]);
});

test("a lane's model may be an address, with colons and commas", () => {
  const written = "http://localhost:80/a%2Cb.trellis:greedy,en-ner";
  expect(decodeLanes(written).map(({ model, method }) => [model, method.id])).toEqual([
    ["http://localhost:80/a,b.trellis", "greedy"],
    ["en-ner", "viterbi"],
  ]);
  expect(encodeLanes(decodeLanes(written))).toBe(written);
});
