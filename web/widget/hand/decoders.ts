// Greedy, beam and Viterbi on the typed tables.
import "../figures/lattice.ts";
import "../figures/nbest.ts";
import "../figures/rows.ts";
import "../parts/figure.ts";

import { html, type TemplateResult } from "lit";

import type { Analysis } from "../../api/engine.ts";
import type { Notation } from "../base/numbers.ts";
import type { Changes, State } from "../base/state.ts";
import { analysisRows } from "../figures/decoder-rows.ts";
import type { Stepped } from "../figures/lattice.ts";
import { analysisVerdict } from "../figures/verdict.ts";
import { segmented } from "../parts/controls.ts";
import { decoderName, quote } from "../parts/marks.ts";
import { readSettings } from "../tag/settings.ts";

const widths = ["1", "2", "3", "4", "5", "8"].map((id) => ({ id, name: id }));

export interface Decoded {
  analysis: Analysis;
  words: readonly string[];
  beam: number;
  notation: Notation;
}

/** Typed numbers have zeros and ties, which a trained model's hardly do. */
function verdictOf({ analysis, words, beam }: Decoded): string {
  const { greedyLeftAt, beamLostAt } = analysis.disagreement;
  const lostAt = { greedy: greedyLeftAt, beam: beamLostAt };
  const searches = ["greedy", "beam"] as const;
  const tied = searches.filter(
    (tone) =>
      lostAt[tone] === null && analysis[tone].labels.join() !== analysis.viterbi.labels.join(),
  );
  const stuck = searches.flatMap((tone) => {
    const { stuckAt } = analysis[tone];
    if (stuckAt === undefined) return [];
    const place =
      stuckAt < words.length ? quote(words[stuckAt]!) : "the end, where it may not stop";
    return `${decoderName(tone, beam)} got stuck at ${place}.`;
  });
  if (tied.length === 0) return [analysisVerdict(analysis, words, beam), ...stuck].join(" ");
  const outcomes = searches.map((tone) => {
    const at = lostAt[tone];
    const outcome = at === null ? "found one of them" : `lost Viterbi’s at ${quote(words[at]!)}`;
    return `${decoderName(tone, beam)} ${outcome}.`;
  });
  return ["Several paths tie for the best score.", ...outcomes, ...stuck].join(" ");
}

export function decodersPanel(
  decoded: Decoded,
  state: State,
  change: (changes: Changes) => void,
): TemplateResult {
  const { analysis, words, beam, notation } = decoded;
  const { show, step, cell } = readSettings(state);
  const onStep = ({ detail }: CustomEvent<Stepped>) => change({ ...detail });
  return html`<trellis-figure name="decoders">
      <trellis-rows .words=${words} .rows=${analysisRows(analysis, notation, beam)}></trellis-rows>
      <p role="status">${verdictOf(decoded)}</p>
      <div slot="controls" class="bar hint">
        Beam width ${segmented("Beam width", widths, String(beam), (id) => change({ beam: id }))}
      </div>
    </trellis-figure>
    <trellis-lattice
      .analysis=${analysis}
      .words=${words}
      .beam=${beam}
      .notation=${notation}
      .show=${show}
      .step=${step}
      .cell=${cell}
      @trellis-step=${onStep}
    ></trellis-lattice>
    <details>
      <summary>The best paths</summary>
      <trellis-nbest .analysis=${analysis} .words=${words} .notation=${notation}></trellis-nbest>
    </details>`;
}
