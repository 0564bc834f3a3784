// How an HMM would have written a sentence, under labels that the reader chooses.
import { css, html, svg } from "lit";

import { clamp, formatScore } from "../../base/numbers.ts";
import { stepTerms } from "../../figures/traces.ts";
import type { Decoded } from "../../hand/decoders.ts";
import { readSheet } from "../../hand/sheet.ts";
import { shorten } from "../../parts/marks.ts";
import { labelMenus, labelsFor, labelStyles } from "../labels.ts";
import { type Lesson, scrolling } from "../lesson.ts";
import { analyseHmm, hmmEditor, hmmStyles, smallHmm } from "../small-hmm.ts";

const [radius, labelLine, wordLine] = [20, 40, 122];

const styles = css`
  ${labelStyles} ${hmmStyles}
  circle {
    fill: var(--panel);
    stroke: var(--faint);
  }
  g path {
    fill: none;
    stroke: var(--tint);
    stroke-width: 1.75;
  }
  svg text.word {
    font-size: 15px;
    font-weight: 600;
  }
`;

/** For each token, its transition and its emission, as printed. */
function factorsOf({ analysis, notation }: Decoded): string[][] {
  const path = analysis.gold!.labels;
  return path.map((label, token) =>
    stepTerms(analysis, path[token - 1] ?? -1, { token, label }).map(([, score]) =>
      formatScore(score, notation),
    ),
  );
}

function chain(decoded: Decoded, room: number) {
  const { analysis, words } = decoded;
  const gap = clamp(Math.floor((room - 2) / words.length), 60, 130);
  const step = ([transition, emission]: string[], token: number) => {
    const x = (token + 1) * gap - radius - 4;
    const [from, to] = [x - gap + radius + 5, x - radius - 1];
    const label = analysis.labels[analysis.gold!.labels[token]!]!;
    return svg`<g class="tint-transition">
        <path d="M${from} ${labelLine}H${to}m-6 -4l6 4l-6 4" />
        <text x=${(from + to) / 2 + (token === 0 ? 4 : 0)} y=${labelLine - (gap < 90 ? 22 : 8)}>${transition}</text>
      </g>
      <circle cx=${x} cy=${labelLine} r=${radius} />
      <text x=${x} y=${labelLine + 4}>${shorten(label, 5)}</text>
      <g class="tint-emission">
        <path d="M${x} ${labelLine + radius + 2}V${wordLine - 18}m-4 -6l4 6l4 -6" />
        <text x=${x - 17} y=${wordLine - 36}>${emission}</text>
      </g>
      <text class="word" x=${x} y=${wordLine}>${shorten(words[token]!, 8)}</text>`;
  };
  const name = "Each label leads to the next label and to its own word";
  return html`<svg
    width=${gap * words.length + 2}
    height=${wordLine + 8}
    role="img"
    aria-label=${name}
  >
    ${factorsOf(decoded).map(step)}
  </svg>`;
}

function product(decoded: Decoded) {
  const factors = factorsOf(decoded).map(
    ([transition, emission], token) =>
      html`${token > 0 ? " × " : ""}<span class="tint-transition">${transition}</span> ×
        <span class="tint-emission">${emission}</span>`,
  );
  const result = formatScore(decoded.analysis.gold!.score, decoded.notation);
  return html`<p role="status">${factors} = <b>${result}</b></p>`;
}

const lesson: Lesson<Decoded> = {
  defaults: smallHmm,
  styles,
  compute(state) {
    const { sentence, labels } = readSheet(state);
    return analyseHmm(state, { gold: labelsFor(sentence, state.path, labels) });
  },
  controls: hmmEditor,
  draw: (decoded, panel) =>
    html`${labelMenus("Label", decoded.words, "path", panel, decoded.analysis.labels)}
      <trellis-figure name="hmm">
        ${scrolling(chain(decoded, panel.width))} ${product(decoded)}
      </trellis-figure>`,
};

export default lesson;
