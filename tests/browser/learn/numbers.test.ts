// Holds each number in the chapters, and what they say that their figures show. A chapter's test
// runs its figures, and writes out the passages that must be in it. No other number may be.
import { expect, test, vi } from "vitest";

import { baumWelchStep, type Tables } from "../../../web/api/engine.ts";
import { wordsOf } from "../../../web/widget/base/format.ts";
import { percent } from "../../../web/widget/base/numbers.ts";
import type { State } from "../../../web/widget/base/state.ts";
import { toyCorpus } from "../../../web/widget/compare/toys.ts";
import { rate } from "../../../web/widget/learn/figures/gradient.ts";
import { wrongPixels } from "../../../web/widget/learn/figures/image.ts";
import { partOf } from "../../../web/widget/learn/figures/vectors.ts";
import type { Lesson } from "../../../web/widget/learn/lesson.ts";
import { loadModel } from "../../../web/widget/models/models.ts";
import { chapters, figures, htmlOf, plain } from "./course.ts";

vi.mock("../../../web/widget/models/models.ts", async () => {
  const { loadTagger } = await import("../../../web/api/engine.ts");
  const { shippedModel } = await import("../../support/paths.ts");
  return { loadModel: (name: string) => loadTagger(shippedModel(name)) };
});

const lessons = {
  baumWelch: await import("../../../web/widget/learn/figures/baum-welch.ts"),
  bias: await import("../../../web/widget/learn/figures/bias.ts"),
  compared: await import("../../../web/widget/learn/figures/compared.ts"),
  confusion: await import("../../../web/widget/learn/figures/confusion.ts"),
  counting: await import("../../../web/widget/learn/figures/counting.ts"),
  decoder: await import("../../../web/widget/learn/figures/decoder.ts"),
  features: await import("../../../web/widget/learn/figures/features.ts"),
  gates: await import("../../../web/widget/learn/figures/gates.ts"),
  gradient: await import("../../../web/widget/learn/figures/gradient.ts"),
  image: await import("../../../web/widget/learn/figures/image.ts"),
  iob: await import("../../../web/widget/learn/figures/iob.ts"),
  memory: await import("../../../web/widget/learn/figures/memory.ts"),
  paths: await import("../../../web/widget/learn/figures/paths.ts"),
  perceptron: await import("../../../web/widget/learn/figures/perceptron.ts"),
  rollIn: await import("../../../web/widget/learn/figures/roll-in.ts"),
  scores: await import("../../../web/widget/learn/figures/scores.ts"),
  softmax: await import("../../../web/widget/learn/figures/softmax.ts"),
  story: await import("../../../web/widget/learn/figures/story.ts"),
  sums: await import("../../../web/widget/learn/figures/sums.ts"),
  tagged: await import("../../../web/widget/learn/figures/tagged.ts"),
  tree: await import("../../../web/widget/learn/figures/tree.ts"),
  vectors: await import("../../../web/widget/learn/figures/vectors.ts"),
};

/** What the figure with this id computes, after a reader's edits. */
function run<Result>(file: { default: Lesson<Result> }, id: string, edits: State = {}) {
  const { settings } = figures.find((figure) => figure.id === id)!;
  return file.default.compute({ ...file.default.defaults, ...settings, ...edits });
}

/** The labels of each row of a comparison. */
async function rowsOf(id: string, edits?: State): Promise<string[]> {
  const { lanes } = (await run(lessons.compared, id, edits)).compared;
  const tokens = lanes.map(({ sentences }) => sentences.flatMap((sentence) => sentence.tokens));
  return tokens.map((own) => own.map(({ label }) => label).join(" "));
}

function expectStated(id: string, passages: string[]): void {
  const { question, blocks } = chapters.find((chapter) => chapter.id === id)!;
  const html = [question, ...blocks.map(htmlOf)].join(" ");
  // A formula's own constants are no measurements.
  let text = plain(html.replace(/<mn[^>]*>[012]<\/mn>/g, ""));
  for (const passage of passages) {
    expect(text).toContain(passage);
    text = text.replaceAll(passage, "");
  }
  const rest = text.replace(/chapter \d+|F1|(?<![\d.,])[01](?![.,]?\d|%)/gi, "");
  expect(rest.match(/.{0,30}\d.{0,30}/g)).toBeNull();
}

/** As a probability, to two significant digits. */
const chance = (score: number) => Number(Math.exp(score).toPrecision(2));

/** The held-out accuracy on a shipped model's card, in per cent. */
async function accuracyOf(kind: string): Promise<number> {
  return parseFloat((await loadModel(`gmb-pos-${kind}`)).info.card["held-out score"]!);
}

test("tasks", async () => {
  const [{ sentences } = { sentences: [] }] = await run(lessons.tagged, "parts");
  const books = sentences[0]!.tokens.filter(({ text }) => text === "book");
  expect(books.map(({ label }) => label)).toEqual(["VERB", "NOUN"]);
  const [, names] = await run(lessons.tagged, "spans", { text: "Paris Hilton flew to Paris." });
  expect(names!.sentences[0]!.spans.map(({ type }) => type)).toEqual(["per", "geo"]);
  const labels = "O O I-LOC O O B-PER B-PER I-PER";
  const edited = await run(lessons.iob, "iob", { labels });
  expect(edited).toMatchObject({ illegal: [2], spans: [{ begin: 2 }, { end: 6 }, { end: 8 }] });
  expect(
    (await run(lessons.iob, "iob", { labels: "B-PER B-PER I-PER O B-LOC" })).spans,
  ).toHaveLength(3);
  expectStated("tasks", []);
});

test("classifier", async () => {
  const { shares } = await run(lessons.softmax, "softmax");
  const raised = await run(lessons.softmax, "softmax", { noun: "3", verb: "2", adj: "0" });
  expect(raised.shares.map(percent)).toEqual(shares.map(percent));

  const watch = await run(lessons.features, "features");
  const [noun, verb] = ["Noun", "Verb"].map((label) => watch.labels.indexOf(label));
  const lead = (name: string) => {
    const { weights } = watch.features.find((feature) => feature.name === name)!;
    return weights[noun!]! - weights[verb!]!;
  };
  expect(lead("word is watch")).toBeLessThan(0);
  expect(lead("comes after the")).toBeGreaterThan(-lead("word is watch"));
  expect(lessons.features.default.defaults.corpus!.split("\n")).toHaveLength(12);
  const gleeped = await run(lessons.features, "features", { text: "the snorks gleeped" });
  expect(gleeped.guesses).toEqual(["Det", "Noun", "Verb"]);
  expect(gleeped.features.map(({ name }) => name)).toEqual(["always", "ends in d"]);

  expect(await rowsOf("nonsense")).toEqual(["DT NN NN VBD NN NN .", "DT JJ NNS VBD VBG RB ."]);
  const backs = (await rowsOf("back")).map((row) =>
    [4, 8, 12].map((at) => wordsOf(row)[at]).join(),
  );
  expect(backs).toEqual(["RB,RB,RB", "NN,RB,VB"]);
  expect((await lessons.softmax.softmax(["Noun", "Verb"], [5, 5])).shares[0]).toBeCloseTo(0.5);
  expectStated("classifier", [
    `the noun wins with ${percent(watch.shares[noun!]!)}`,
    "the score 5,",
  ]);
});

test("scoring", async () => {
  const [word, crf] = [await accuracyOf("word"), await accuracyOf("crf")];
  expect(1 - (100 - crf) / (100 - word)).toBeCloseTo(0.75, 1);
  const { accuracy, tokens, f1 } = (await run(lessons.compared, "lazy")).compared.lanes[0]!
    .evaluation!;
  expect(f1).toBe(0);

  const scored = async (edits?: State) => (await run(lessons.scores, "scores", edits)).evaluation;
  const given = await scored();
  const monday = await scored({ guess: "B-PER I-PER O B-ORG O O O O B-LOC" });
  const bank = await scored({ guess: "B-PER I-PER O B-ORG I-ORG O O O B-LOC O B-LOC" });
  expect(Math.min(monday.precision!, bank.precision!)).toBeGreaterThan(given.precision!);
  expect([monday.recall, bank.recall]).toEqual([given.recall, 1]);
  expect(given).toMatchObject({ tokens: 12, matching_errors: 2 });
  const [gold, guess] = ["B-PER ".repeat(10), `${"B-PER ".repeat(4)}B-LOC`];
  const check = await scored({ gold, guess });
  const [precision, recall] = [percent(check.precision!), percent(check.recall!)];

  const few = await run(lessons.confusion, "confusion");
  const many = await run(lessons.confusion, "confusion", { size: "150" });
  expect(many.seen.f1).toBe(few.seen.f1);
  expectStated("scoring", [
    `gets ${percent(accuracy)} of its labels right`,
    `it reaches ${Math.round(word)}%, and a tagger with many features reaches ${Math.round(crf)}%`,
    `right for ${accuracy * tokens} of these ${tokens} tokens, which is ${percent(accuracy)}`,
    `accuracy is ${percent(given.accuracy)}, while F1 is only ${percent(given.f1!)}`,
    `The last ${few.unseen.sentences} sentences`,
    `With ${few.seen.sentences} sentences to learn from`,
    `F1 of ${percent(few.seen.f1!)} on those and ${percent(few.unseen.f1!)} on the held-out`,
    `With ${many.seen.sentences}, the first number is the same, but the second has risen to ${percent(many.unseen.f1!)}`,
    `${check.lenient!.gold} gold spans. A tagger predicts ${check.lenient!.predicted} spans, of which ${check.lenient!.correct} are`,
    `Precision ${precision}, recall ${recall} Most of what it says is true`,
    `Precision ${recall}, recall ${precision}`,
    `Precision ${precision}, recall ${percent(5 / 10)}`,
  ]);
});

test("hmm", async () => {
  const first = (await run(lessons.story, "story")).analysis;
  const second = (await run(lessons.story, "story", { path: "Det Noun Verb Det Noun" })).analysis;
  expect(second.gold!.labels).toEqual(second.viterbi.labels);

  const { counts, tables } = await run(lessons.counting, "counting");
  expect(tables).toMatchObject({ labels: ["Det", "Noun", "Verb"] });
  const total = (row: readonly number[]) => row.reduce((sum, times) => sum + times);
  const [afterVerb, ofNoun] = [counts.transitions[2]!, counts.emissions[1]!];
  const text = "the cats like the watch";
  expect((await run(lessons.counting, "counting", { text })).best).toBeUndefined();
  const { best, added } = await run(lessons.counting, "counting", { text, added: "0.1" });
  expect(best!.labels).toEqual(["Det", "Noun", "Verb", "Det", "Noun"]);

  const corpus = ["fish/Noun\n".repeat(5), "fish/Verb\n".repeat(5), "cod/Noun\n".repeat(45)];
  const fish = await run(lessons.counting, "counting", { corpus: corpus.join(""), text: "fish" });
  expect(fish.tables.emissions[0]![0]).toBeCloseTo(5 / 50);
  // site-examples.test.ts holds what is said of the example "determiner".
  expectStated("hmm", [
    `joint probability of ${chance(first.gold!.score)}.`,
    `from Noun to Det, at ${chance(first.transitions[3]![2]![0]!)}.`,
    `it reaches ${chance(second.gold!.score)}.`,
    `${afterVerb[0]!} of the ${total(afterVerb)} verbs`,
    `has the probability ${Number(tables.transitions[2]![0]!.toFixed(2))}.`,
    `“dogs” gets ${ofNoun[tables.words.indexOf("dogs")]!}/${total(ofNoun)}`,
    `Set the slider to ${added},`,
    "50 nouns. The word “fish” occurs 10 times, of which 5 are",
    "5/50 Of all the nouns",
    "5/10 That is",
    "10/50 Only",
  ]);
});

test("decoding", async () => {
  const small = await run(lessons.paths, "paths");
  const large = await run(lessons.paths, "paths", { labels: "45", tokens: "20" });
  expect(large.time).toMatch(/E1[6-9] years/);

  const { greedy, beam, viterbi } = (await run(lessons.decoder, "beam")).analysis;
  const [adjective, noun] = greedy.steps[1]!;
  expect(greedy.labels).toEqual([0, 1, 2, 0, 2]);
  expect(beam.labels).toEqual(viterbi.labels);
  const ranks = beam.steps.map((step) => step.findIndex(({ leadsToBest }) => leadsToBest));
  expect(ranks).toEqual([0, 1, 1, 0, 0]);
  const narrow = (await run(lessons.decoder, "beam", { beam: "1" })).analysis;
  expect(narrow.beam.labels).toEqual(greedy.labels);

  const washington = (await rowsOf("search")).map((row) => wordsOf(row)[1]);
  expect(washington).toEqual(["B-gpe", "B-geo", "B-org"]);
  expect(await rowsOf("illegal")).toEqual(["O O O O B-geo I-org O", "O O O O B-org I-org O"]);
  expectStated("decoding", [
    `Set ${large.labels} labels and ${large.tokens} tokens`,
    `example has ${small.paths.toLocaleString("en")} paths`,
    `only ${large.links.toLocaleString("en")} links`,
    `the adjective has ${chance(adjective!.score)} and the noun only ${chance(noun!.score)}`,
    `With a width of ${beam.steps[1]!.filter(({ kept }) => kept).length},`,
  ]);
});

test("forward-backward", async () => {
  const { logPartition, viterbi, forward, backward, marginals } = (
    await run(lessons.sums, "forward")
  ).analysis;
  const lead = (table: number[][]) => table[1]![2]! - table[1]![1]!;
  expect(lead(forward)).toBeLessThan(0);
  expect(lead(backward)).toBeGreaterThan(-2 * lead(forward));

  const runs = await run(lessons.baumWelch, "baum");
  for (const own of runs) {
    own.slice(1).forEach((step, at) => {
      expect(step.logLikelihood).toBeGreaterThan(own[at]!.logLikelihood - 1e-9);
    });
  }
  const [best, other, stuck] = runs.map((own) => own.at(-1)!);
  const emitted = ({ words, emissions }: Tables) =>
    emissions.map((row) => words.filter((_, word) => row[word]! > 0.01).join(" ")).sort();
  expect(emitted(best!.tables)).toEqual(["dog cat bird", "sees eats likes", "the a"]);
  expect(other!.logLikelihood).toBeCloseTo(best!.logLikelihood, 1);
  // It is on a lower hill, and not merely slow.
  const sentences = lessons.baumWelch.default.defaults.text!.split("\n").map(wordsOf);
  let step = await baumWelchStep(stuck!.tables, sentences);
  for (let more = 0; more < 500; ++more) step = await baumWelchStep(step.tables, sentences);
  expect(step.logLikelihoodAfter).toBeLessThan(best!.logLikelihood - 10);
  expect(sentences).toHaveLength(8);

  const noun = marginals[1]![2]!;
  expectStated("forward-backward", [
    `the probability ${chance(logPartition)}. The best path, at ${chance(viterbi.score)}, accounts for ${percent(viterbi.probability!)}`,
    `give the noun ${percent(noun)}`,
    `probability ${noun.toFixed(2)}, then it counts as ${noun.toFixed(2)}`,
  ]);
});

test("memm", async () => {
  const { local } = await run(lessons.bias, "bias");
  const strong = await run(lessons.bias, "bias", { place: "100" });
  expect(strong.local[0]!.probability).toBeCloseTo(local[0]!.probability, 9);
  // site-examples.test.ts holds what is said of the example "label-bias".
  const times = (word: string) => toyCorpus.content.split(word).length - 1;
  expectStated("memm", [
    `the person gets ${percent(local[0]!.probability)}`,
    `${times("Jefferson")} copies of the person “Thomas Jefferson” and ${times("Hall")} of`,
  ]);
});

test("crf", async () => {
  const [person, place] = (await run(lessons.bias, "global")).global;
  const [own, other] = [person!, place!].map(({ steps }) => steps.map(Math.round));
  const total = Math.round((other![0]! * other![1]!) / place!.probability);

  const { history } = await run(lessons.gradient, "gradient");
  const [first, last] = [history[0]!, history.at(-1)!];
  const cats = ({ emissions }: Tables) => Number(emissions[0]![0]!.toFixed(6));
  expect(cats(first.tables)).toBe(0.5 * (cats(first.observed) - cats(first.expected)));
  const [one, two] = last.logProbabilities.map((score) => percent(Math.exp(score)));
  expect(two).toBe(one);
  const { emissions, transitions } = last.weights;
  const fishLead = Math.abs(emissions[0]![1]! - emissions[1]![1]!);
  expect(transitions[0]![1]! - transitions[0]![0]!).toBeGreaterThan(2 * fishLead);
  expectStated("crf", [
    `comes to ${own!.join(" × ")} and the place’s to ${other!.join(" × ")}`,
    `is ${total}, and the place wins with ${percent(place!.probability)}`,
    `a learning rate of ${rate}.`,
    `its gold path gets ${percent(Math.exp(first.logProbabilities[0]!))}`,
    `expected count of ${cats(first.expected)} against an observed count of ${cats(first.observed)}`,
    `After ${history.length - 1} steps, both gold paths have ${one!}`,
    "an observed count of 3 and an expected count of 5",
  ]);
});

test("perceptron", async () => {
  const plainly = await run(lessons.perceptron, "perceptron");
  const widely = await run(lessons.perceptron, "margin");
  const updates = (visits: typeof widely) => visits.filter(({ isUpdate }) => isUpdate).length;
  expect(updates([...plainly.slice(-4), ...widely.slice(-4)])).toBe(0);
  expect(plainly[0]).toMatchObject({ rival: ["Noun", "Noun"], goldScore: 0, rivalScore: 0 });
  expect(await run(lessons.perceptron, "margin", { margin: "0" })).toEqual(plainly);
  const { step, margin } = figures.find(({ id }) => id === "margin")!.settings;
  const { isUpdate, goldScore, rivalScore } = widely[Number(step) - 1]!;
  expect(isUpdate && goldScore > rivalScore).toBe(true);
  expect((await run(lessons.rollIn, "exposure")).guesses.slice(1, 3)).toEqual(["JJ", "NN"]);

  const shown = async (kind: string) => `${(await accuracyOf(kind)).toFixed(2)}%`;
  expectStated("perceptron", [
    `After ${updates(plainly)} updates`,
    `With a margin of ${margin!}, it makes ${updates(widely)} updates`,
    `CRF Forward and backward ${await shown("crf")}`,
    `Averaged perceptron Viterbi ${await shown("perceptron")}`,
    `Structured SVM Viterbi, with a bonus ${await shown("ssvm")}`,
    `Learning to search Greedy decoding ${await shown("search")}`,
    `the word alone gave ${Math.round(await accuracyOf("word"))}%`,
  ]);
});

test("neural", async () => {
  const embedded = (await run(lessons.vectors, "embeddings")).map((one) => partOf(one, "pieces")!);
  expect(embedded[2]!.neighbours![0]!.piece).toBe("rapidly");
  const { hidden } = (await run(lessons.gates, "gates"))[0]!.states[0]!;

  const pairs = await run(lessons.memory, "memory");
  expect([pairs[3]!.one.label, pairs[3]!.other.label]).toEqual(["NN", "VBP"]);
  const [forward, backward] = [0, 1].map((side) => pairs.map(({ distances }) => distances[side]!));
  expect([...forward!.slice(0, 2), ...backward!.slice(3)].filter(Boolean)).toEqual([]);
  for (const fading of [forward!.slice(2, 7), backward!.slice(0, 3).reverse()]) {
    expect(fading.filter(Boolean).sort((one, other) => other - one)).toEqual(fading);
  }

  const spelt = await run(lessons.vectors, "characters");
  const unknown = spelt.filter((token) => !partOf(token, "word")!.isKnown);
  expect(unknown.map(({ label }) => label)).toEqual(["JJ", "NNS", "VBG", "RB"]);
  const cut = (await run(lessons.vectors, "pieces")).map((one) => partOf(one, "pieces")!.pieces);
  expect(cut.slice(0, 2)).toEqual([["the"], ["tag", "##ger"]]);
  expectStated("neural", [
    `of ${embedded[0]!.vector.length} numbers each`,
    `state has ${hidden.length} numbers`,
  ]);
});

test("beyond", async () => {
  const { arcs, heads } = await run(lessons.tree, "tree");
  expect(heads).toEqual([2, 0, 2, 5, 2]);
  const bestHead = (word: number) => {
    const scores = arcs.map((row) => row[word - 1]!);
    return scores.indexOf(Math.max(...scores));
  };
  expect([bestHead(4), bestHead(5)]).toEqual([5, 4]);
  const raised = arcs.with(3, [0, 0, 0, 0, 4]).map((row) => row.join(""));
  expect((await run(lessons.tree, "tree", { arcs: raised.join(" ") })).heads[4]).toBe(3);

  const wrong = async (edits?: State) => {
    const { pixels, noisy, cleaned } = await run(lessons.image, "image", edits);
    return [wrongPixels(pixels, noisy), wrongPixels(pixels, cleaned)] as const;
  };
  const [before, after] = await wrong();
  expect(await wrong({ agreement: "0" })).toEqual([before, before]);
  expect((await wrong({ agreement: "3" }))[1]).toBeGreaterThan(before);
  expect((await wrong({ picture: "Lines" }))[1]).toBeGreaterThan(before);
  // site-rules.test.ts holds what is said of the example "rule". The cube is Eisner's own bound.
  expectStated("beyond", [
    "to “telescopes” to 4,",
    "in about T3 steps",
    `noise spoils ${before} pixels, and only ${after} are still wrong`,
  ]);
});
