// How far one changed word reaches, through the two directions of a trained BiLSTM.
import { html } from "lit";

import { legend } from "../../compare/legend.ts";
import { chip, shorten } from "../../parts/marks.ts";
import { bar, decimal, type Lesson, scrolling, textBox } from "../lesson.ts";
import { type Inside, lookInside } from "../network.ts";

interface Pair {
  one: Inside;
  other: Inside;
  /** Between the two hidden states, forward and backward. */
  distances: number[];
}

function pairOf(one: Inside, other: Inside): Pair {
  const distances = one.states.map(({ hidden }, side) =>
    Math.hypot(...hidden.map((value, at) => value - other.states[side]!.hidden[at]!)),
  );
  return { one, other, distances };
}

function row({ one, other, distances }: Pair, farthest: number) {
  const words = [...new Set([one.word, other.word])].map((word) => shorten(word, 10));
  const cell = (distance: number, side: number) =>
    html`<td class="words ${side === 0 ? "tint-past" : "tint-future"}">
      ${bar(distance / farthest)} ${distance === 0 ? "same" : decimal(distance)}
    </td>`;
  return html`<tr>
    <th scope="row" class="words">
      ${words.length > 1 ? html`<b>${words.join(" / ")}</b>` : words}
    </th>
    ${distances.map(cell)}
    <td class="words">
      ${[...new Set([one.label, other.label])].map((label) => html`${chip(label)} `)}
    </td>
  </tr>`;
}

const lesson: Lesson<Pair[]> = {
  defaults: {},
  async compute({ model = "", text, other }) {
    const [first, second] = [await lookInside(model, text), await lookInside(model, other)];
    if (first.length !== second.length)
      throw new Error("Both sentences must have the same number of tokens.");
    return first.map((one, at) => pairOf(one, second[at]!));
  },
  controls: (panel) => [
    textBox("A sentence", "text", panel),
    textBox("The same, with a word changed", "other", panel),
  ],
  draw(pairs) {
    const farthest = Math.max(1e-9, ...pairs.flatMap(({ distances }) => distances));
    const table = html`<table class="sums">
      <thead>
        <tr>
          <th class="words">word</th>
          <th class="words tint-past">forward</th>
          <th class="words tint-future">backward</th>
          <th class="words">label</th>
        </tr>
      </thead>
      ${pairs.map((pair) => row(pair, farthest))}
    </table>`;
    return [scrolling(table), legend(pairs.flatMap(({ one, other }) => [one.label, other.label]))];
  },
};

export default lesson;
