// What the figures of a network's inside share.
import { css, html, svg, type TemplateResult } from "lit";

import type { NetworkToken } from "../../api/engine.ts";
import { loadModel } from "../models/models.ts";
import { sentenceOf } from "./labels.ts";

export type Inside = NetworkToken & { word: string; label: string };

export const networkStyles = css`
  .strip {
    width: 100%;
    height: 1.2em;
    background: var(--panel);
    shape-rendering: crispEdges;
  }
  .strip rect {
    fill: var(--tint, var(--emission));
  }
  .strip .negative {
    fill: var(--transition);
  }
  table.inside {
    width: 100%;
    border-collapse: collapse;
    font-size: 0.925em;
  }
  .inside :is(th, td) {
    padding: 0.2em 0.5em 0.2em 0;
    text-align: start;
  }
  .inside tbody th {
    width: 1%;
    font-weight: 600;
    white-space: nowrap;
    vertical-align: top;
  }
  .inside thead th {
    color: var(--faint);
    font-size: 0.9em;
    font-weight: inherit;
  }
`;

/** The text is read as one sentence. */
export async function lookInside(model: string, text = "", neighbours = false): Promise<Inside[]> {
  const tagger = await loadModel(model);
  const cut = (await tagger.tag(text)).flatMap((sentence) => sentence.tokens);
  const words = sentenceOf(cut.map((token) => token.text).join(" "));
  const { tokens } = await tagger.tagTokens(words);
  const insides = await tagger.lookInside(words, { neighbours });
  return insides.map((inside, at) => ({ ...inside, word: words[at]!, label: tokens[at]!.label }));
}

/** A vector as a row of cells, which are darker the nearer a number's size is to `full`. */
export function strip(
  vector: readonly number[],
  full = Math.max(...vector.map(Math.abs)),
): TemplateResult {
  const cell = (value: number, at: number) =>
    svg`<rect class=${value < 0 ? "negative" : ""} x=${at} width="1" height="1"
      fill-opacity=${Math.abs(value) / full} />`;
  return html`<svg
    class="strip"
    viewBox="0 0 ${vector.length} 1"
    preserveAspectRatio="none"
    role="img"
    aria-label="${vector.length} numbers"
  >
    ${vector.map(cell)}
  </svg>`;
}
