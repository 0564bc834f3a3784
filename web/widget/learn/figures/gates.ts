// The gates of a trained LSTM as it reads one word, from left to right.
import "../../figures/rows.ts";

import { html } from "lit";

import { type Lesson, numberIn, textBox } from "../lesson.ts";
import { type Inside, lookInside, networkStyles, strip } from "../network.ts";

const lines = [
  ["forget", "forget gate, f", "tint-past"],
  ["input", "input gate, i", "tint-future"],
  ["candidate", "candidate, g", ""],
  ["output", "output gate, o", "tint-guess"],
  ["hidden", "hidden state, h", ""],
] as const;

const lesson: Lesson<Inside[]> = {
  defaults: {},
  drawingOnly: ["token"],
  styles: networkStyles,
  compute: ({ model = "", text }) => lookInside(model, text),
  controls: (panel) => textBox("Sentence", "text", panel),
  draw(tokens, { state, change }) {
    const token = numberIn(state, { name: "token", least: 0, most: tokens.length - 1 });
    const [forward] = tokens[token]!.states;
    const line = ([key, name, tint]: (typeof lines)[number]) =>
      html`<tr class=${tint}>
        <th scope="row">${name}</th>
        <td>${strip(forward![key] ?? [], 1)}</td>
      </tr>`;
    return html`<trellis-rows
        selectable
        .words=${tokens.map(({ word }) => word)}
        .rows=${[{ name: "Label", cells: tokens.map(({ label }) => ({ label })) }]}
        .selected=${token}
        @trellis-token=${({ detail }: CustomEvent<number>) => change({ token: detail })}
      ></trellis-rows>
      <table class="inside">
        ${lines.map(line)}
      </table>`;
  },
};

export default lesson;
