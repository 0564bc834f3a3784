// What a trained network starts from: a word's embedding, its characters' vector, or its pieces.
import { html } from "lit";

import { legend } from "../../compare/legend.ts";
import { chip, shorten } from "../../parts/marks.ts";
import { type Lesson, textBox } from "../lesson.ts";
import { type Inside, lookInside, networkStyles, strip } from "../network.ts";

const neighboursShown = 5;

export function partOf({ parts }: Inside, kind: string): Inside["parts"][number] | undefined {
  return parts.find((part) => part.kind === kind);
}

function embedding(token: Inside) {
  const { vector = [], neighbours = [] } = partOf(token, "pieces") ?? {};
  const nearest = neighbours.slice(0, neighboursShown).map(({ piece }) => piece);
  return html`<td>${strip(vector)} <span class="hint">${nearest.join(", ")}</span></td>`;
}

function characters(token: Inside) {
  return html`<td>${partOf(token, "word")?.isKnown ? "yes" : html`<b>no</b>`}</td>
    <td>${strip(partOf(token, "characters")?.vector ?? [])}</td>
    <td>${chip(token.label)}</td>`;
}

function pieces(token: Inside) {
  const own = partOf(token, "pieces")?.pieces ?? ["(unknown)"];
  return html`<td>${own.map((piece) => html`<span class="chip hue-1">${piece}</span> `)}</td>`;
}

const aspects = {
  embedding: { headings: ["embedding, and the nearest words"], cells: embedding },
  characters: { headings: ["known", "from its characters", "label"], cells: characters },
  pieces: { headings: ["pieces"], cells: pieces },
};

const lesson: Lesson<Inside[]> = {
  defaults: {},
  styles: networkStyles,
  compute: ({ model = "", text, show }) => lookInside(model, text, show === "embedding"),
  controls: (panel) => textBox("Words", "text", panel),
  draw(tokens, { state: { show } }) {
    const { headings, cells } =
      aspects[show === "pieces" || show === "characters" ? show : "embedding"];
    const row = (token: Inside) =>
      html`<tr>
        <th scope="row"><bdi>${shorten(token.word, 16)}</bdi></th>
        ${cells(token)}
      </tr>`;
    return html`<table class="inside">
        <thead>
          <tr>
            ${["word", ...headings].map((heading) => html`<th>${heading}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${tokens.map(row)}
        </tbody>
      </table>
      ${show === "characters" ? legend(tokens.map(({ label }) => label)) : ""}`;
  },
};

export default lesson;
