// A local classifier that has just been trained, and the weights behind one token's label.
import "../../figures/heat-map.ts";
import "../../figures/rows.ts";

import { html } from "lit";

import { loadTagger, type RemoteTagger, train } from "../../../api/engine.ts";
import { percent } from "../../base/numbers.ts";
import { sumOf } from "../../figures/equations.ts";
import type { Grid } from "../../figures/heat-map.ts";
import { quote } from "../../parts/marks.ts";
import { corpusLabel, sentencesOf, zerosFor } from "../corpus.ts";
import { sentenceOf } from "../labels.ts";
import { decimal, folded, type Lesson, numberIn, textBox } from "../lesson.ts";
import { softmax } from "./softmax.ts";

const corpus = `they/Pron watch/Verb the/Det birds/Noun
the/Det watch/Noun stopped/Verb
we/Pron watch/Verb a/Det film/Noun
they/Pron film/Verb the/Det cats/Noun
the/Det dogs/Noun barked/Verb
a/Det dog/Noun chased/Verb the/Det cats/Noun
we/Pron walked/Verb
the/Det walk/Noun ended/Verb
they/Pron like/Verb dogs/Noun
birds/Noun like/Verb seeds/Noun
cats/Noun chased/Verb birds/Noun
we/Pron fixed/Verb the/Det roof/Noun`;

const template = `Ubias
Uword:%x[0,0|lower]
Uends:%x[0,0|lower|suffix1]
Uafter:%x[-1,0|lower]`;

/** In the template's order. */
const phrases: Record<string, (value: string) => string> = {
  Ubias: () => "always",
  Uword: (word) => `word is ${word}`,
  Uends: (letter) => `ends in ${letter}`,
  Uafter: (word) => (word === "_B-1" ? "comes first" : `comes after ${word}`),
};

interface Reasoning {
  words: string[];
  guesses: string[];
  token: number;
  labels: readonly string[];
  /** Each has a weight for each label. */
  features: { name: string; weights: number[] }[];
  scores: number[];
  shares: number[];
}

/** An explanation sets two labels side by side, so it takes one for each rival. */
async function featuresOf(tagger: RemoteTagger, words: string[], token: number, guess: string) {
  const { labels } = tagger.info;
  const weightsFor = async (label: string) => {
    const { reasons } = await tagger.explain(words, token, label === guess ? {} : { rival: label });
    const own = reasons.filter((reason) => reason.kind === "feature" && reason.token === token);
    return new Map(own.map((one) => [one.name, label === guess ? one.score : one.rivalScore]));
  };
  const columns = await Promise.all(labels.map(weightsFor));
  const names = [...new Set(columns.flatMap((column) => [...column.keys()]))];
  return Object.entries(phrases).flatMap(([prefix, phrase]) =>
    names
      .filter((name) => name.startsWith(prefix))
      .map((name) => ({
        name: phrase(name.slice(prefix.length + 1)),
        // As printed, so that a reader's sums come out as the figure's do.
        weights: columns.map((column) => Number((column.get(name) ?? 0).toFixed(2))),
      })),
  );
}

function gridOf({ words, token, labels, features, scores, shares }: Reasoning): Grid {
  return {
    caption: `The features of ${quote(words[token]!)}, and their weights`,
    rows: [...features.map(({ name }) => name), "sum = score", "probability"],
    columns: labels,
    cell(row, label) {
      const weight = features[row]?.weights[label];
      if (weight !== undefined) return { text: decimal(weight), heat: weight / 2 };
      const marked = scores[label] === Math.max(...scores);
      const text = row === features.length ? decimal(scores[label]!) : percent(shares[label]!);
      return { text, marked };
    },
  };
}

const lesson: Lesson<Reasoning> = {
  defaults: { corpus },
  async compute(state) {
    const words = sentenceOf(state.text);
    const token = numberIn(state, { name: "token", least: 0, most: words.length - 1 });
    const content = await sentencesOf(state.corpus);
    if (zerosFor(content, "log").labels.length < 2) throw new Error("Use at least two labels.");
    const options = { model: "local", features: template, optimizer: "lbfgs", l2: 0.1 } as const;
    const tagger = await loadTagger((await train({ content, scheme: "none" }, options)).model);
    const { labels } = tagger.info;
    const guesses = (await tagger.tagTokens(words)).tokens.map(({ label }) => label);
    const features = await featuresOf(tagger, words, token, guesses[token]!);
    tagger.dispose();
    const sums = labels.map((_, label) => sumOf(features.map(({ weights }) => weights[label]!)));
    return { words, guesses, token, labels, features, ...(await softmax(labels, sums)) };
  },
  controls: (panel) => [
    textBox("Sentence", "text", panel),
    folded("See or change the corpus", textBox(corpusLabel, "corpus", panel)),
  ],
  draw: (reasoning, { change }) =>
    html`<trellis-rows
        selectable
        .words=${reasoning.words}
        .rows=${[{ name: "Label", cells: reasoning.guesses.map((label) => ({ label })) }]}
        .selected=${reasoning.token}
        @trellis-token=${({ detail }: CustomEvent<number>) => change({ token: detail })}
      ></trellis-rows>
      <trellis-figure name="features">
        <trellis-heat-map class="tint-emission" .grid=${gridOf(reasoning)}></trellis-heat-map>
      </trellis-figure>`,
};

export default lesson;
