// Labels that the reader chooses, and the spans that they spell.
import { html } from "lit";

import type { Path } from "../../../api/engine.ts";
import { wordsOf } from "../../base/format.ts";
import { count } from "../../base/numbers.ts";
import { quote } from "../../parts/marks.ts";
import { labelMenus, labelsFor, labelStyles, readIob, sentenceOf, spanned } from "../labels.ts";
import { type Lesson, textBox } from "../lesson.ts";

interface Spelt extends Pick<Path, "spans" | "illegal"> {
  words: string[];
  labels: string[];
}

function verdict({ words, labels, illegal }: Spelt): string {
  const complaint = (at: number) =>
    `${labels[at]!} at ${quote(words[at]!)} is illegal: there is no span of that type to continue.`;
  return illegal.map(complaint).join(" ") || "Every label is legal.";
}

const lesson: Lesson<Spelt> = {
  defaults: {},
  styles: labelStyles,
  async compute(state) {
    const words = sentenceOf(state.text);
    const labels = labelsFor(words, state.labels);
    const { spans, illegal } = await readIob(labels);
    return { words, labels, spans, illegal };
  },
  controls: (panel) => [
    textBox("Tokens, with spaces between them", "text", panel),
    labelMenus("Label", wordsOf(panel.state.text ?? ""), "labels", panel),
  ],
  draw: (spelt) =>
    html`${spanned(`These labels spell ${count(spelt.spans.length, "span")}`, spelt.words, spelt.spans)}
      <p role="status" class=${spelt.illegal.length > 0 ? "error" : "hint"}>${verdict(spelt)}</p>`,
};

export default lesson;
