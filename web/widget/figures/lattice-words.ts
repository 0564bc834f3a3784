// What stands under the trellis while it shows the paths, and the look of all that may stand there.
import { css, html, type TemplateResult } from "lit";

import { formatScore, percent } from "../base/numbers.ts";
import { chip, quote } from "../parts/marks.ts";
import type { Scene } from "./lattice-drawing.ts";

export interface Told {
  words: unknown;
  sums?: TemplateResult;
}

export const sumStyles = css`
  .sums .chip + .chip {
    margin-inline-start: 2px;
  }
  .sums .total {
    font-weight: 600;
  }
  .sums .lost {
    color: var(--faint);
  }
  .sums .cut-line td {
    padding-block: 0;
    border-bottom: 1.5px dashed var(--faint);
    color: var(--faint);
    font-size: 0.8em;
  }
  .sums .fate {
    font-size: 0.9em;
  }
  .arithmetic {
    container-type: inline-size;
  }
  @container (max-width: 30em) {
    .arithmetic .sums {
      font-size: 0.78em;
    }
    .arithmetic .sums :is(th, td) {
      padding-inline: 0.25em;
    }
    .arithmetic .sums thead th {
      font-size: 0.9em;
    }
    .arithmetic .sums :is(tbody th, .fate) {
      white-space: normal;
    }

    .sums .chip {
      display: inline-block;
    }
  }
  .fate .best {
    color: var(--viterbi);
  }
  .fate .result {
    color: var(--tone);
  }
`;

export function tellPaths(
  { analysis, words, notation, chosen, pinned, matched }: Scene,
  types: readonly string[],
): Told {
  if (!chosen) {
    return {
      words: analysis.probabilistic
        ? "A column is a word, a row is a label, and a path runs through one cell of each column. " +
          "A cell shows how likely its label is there, over all paths."
        : "Each labelling is a path from left to right. This model gives no probabilities, so a " +
          "cell shows its token score.",
    };
  }
  const { token, label } = chosen;
  const held = pinned.includes(token) ? "pinned" : matched.includes(token) && "held by a pattern";
  if (held) {
    const pin = chip(analysis.labels[analysis.viterbi.labels[token]!]!, types);
    return { words: html`${quote(words[token]!)} is ${held} to ${pin}, so every path goes there.` };
  }
  const share = percent(analysis.marginals[token]![label]!);
  const score = formatScore(analysis.node[token]![label]!, notation);
  return {
    words: html`${chip(analysis.labels[label]!, types)} at ${quote(words[token]!)} has the
    ${analysis.textbook ? "emission" : "token score"}
    ${score}${analysis.probabilistic ? `, and a probability of ${share}` : ""}.`,
  };
}
