// The best dependency tree, under arc scores that the reader sets.
import "../../figures/heat-map.ts";

import { css, html, svg } from "lit";

import { workLesson } from "../../../api/engine.ts";
import { wordsOf } from "../../base/format.ts";
import { clamp } from "../../base/numbers.ts";
import type { State } from "../../base/state.ts";
import type { Place } from "../../figures/heat-map.ts";
import { shorten } from "../../parts/marks.ts";
import { sentenceOf } from "../labels.ts";
import { type Lesson, type Panel, scrolling, slider, textBox } from "../lesson.ts";

const scoreRange = { name: "score", least: 0, most: 9 };
const mostWords = 9;
/** Room for a long word at either end of the picture, in pixels. */
const edge = 10;

interface Tree {
  words: string[];
  /** [head][word], where head 0 is the root. */
  arcs: number[][];
  heads: number[];
  score: number;
}

/** The state has a digit for each word, and a space after each head's row. */
function arcsOf({ arcs = "" }: State, { length }: readonly string[]): number[][] {
  const rows = wordsOf(arcs);
  const row = (head: number) => Array.from({ length }, (_, at) => Number(rows[head]?.[at]) || 0);
  return Array.from({ length: length + 1 }, (_, head) => row(head));
}

function picture({ words, arcs, heads }: Tree, room: number) {
  const gap = clamp((room - 2 * edge) / words.length, 58, 110);
  const x = (word: number) => edge + (word + 0.5) * gap;
  const lengths = heads.map((head, word) => (head === 0 ? 0 : Math.abs(head - 1 - word)));
  const line = 44 + 22 * Math.max(...lengths);
  const arc = (head: number, word: number) => {
    const side = Math.sign(word - head + 1);
    const [from, to] = [x(head - 1) + side * 8, x(word)];
    const top = head === 0 ? 16 : line - 22 * lengths[word]!;
    const control = line - ((line - top) * 4) / 3;
    const curve =
      head === 0
        ? `M${to} ${top}V${line}`
        : `M${from} ${line}C${from} ${control} ${to} ${control} ${to} ${line}`;
    return svg`<g class="tint-transition">
        <path d="${curve}m-4 -6l4 6l4 -6" />
        <text x=${head === 0 ? to : (from + to) / 2} y=${top - 4}>${head === 0 ? "root " : ""}${arcs[head]![word]}</text>
      </g>
      <text x=${to} y=${line + 18}>${shorten(words[word]!, 10)}</text>`;
  };
  const name = heads
    .map((head, word) => `${words[head - 1] ?? "root"} to ${words[word]!}`)
    .join(", ");
  return html`<svg
    width=${gap * words.length + 2 * edge}
    height=${line + 26}
    role="img"
    aria-label="Arcs: ${name}"
  >
    ${heads.map(arc)}
  </svg>`;
}

function editor({ words, arcs, heads }: Tree, { state, change, width }: Panel) {
  const [head = 0, word = 0] = wordsOf(state.arc ?? "").map(Number);
  const [row, column] = arcs[head]?.[word] === undefined ? [0, 0] : [head, word];
  const rows = ["root", ...words];
  const cell = (...[from, to]: Place) =>
    from === to + 1
      ? { text: "" }
      : {
          text: String(arcs[from]![to]),
          heat: heads[to] === from ? 1 : 0,
          action: "Change this score",
          marked: from === row && to === column,
        };
  const setScore = (score: number) => {
    const next = arcs.with(row, arcs[row]!.with(column, score));
    change({ arcs: next.map((own) => own.join("")).join(" ") });
  };
  const own: Panel = {
    state: { score: String(arcs[row]![column]) },
    change: ({ score }) => setScore(Number(score)),
    width,
  };
  return html`<trellis-heat-map
      class="tint-transition"
      .grid=${{ caption: "Scores of arcs, from the head in the row to the word in the column", rows, columns: words, cell }}
      @trellis-cell=${({ detail }: CustomEvent<Place>) => change({ arc: detail.join(" ") })}
    ></trellis-heat-map>
    ${slider(`${rows[row]!} → ${words[column]!}`, scoreRange, own, "tint-transition")}`;
}

const lesson: Lesson<Tree> = {
  defaults: {},
  drawingOnly: ["arc"],
  styles: css`
    path {
      fill: none;
      stroke: var(--tint);
      stroke-width: 1.75;
    }
  `,
  async compute(state) {
    const words = sentenceOf(state.text);
    if (words.length > mostWords) throw new Error(`This figure takes ${mostWords} words at most.`);
    const arcs = arcsOf(state, words);
    return { words, arcs, ...(await workLesson("bestTree", arcs)) };
  },
  controls: (panel) => textBox("Words, with spaces between them", "text", panel),
  draw: (tree, panel) =>
    html`<trellis-figure name="tree">
        ${scrolling(picture(tree, panel.width))}
        <p role="status">The best tree scores <b>${tree.score}</b>.</p>
      </trellis-figure>
      ${editor(tree, panel)}`,
};

export default lesson;
