import "../figures/lattice.ts";

import { html } from "lit";

import type { Stepped } from "../figures/lattice.ts";
import type { Place } from "../figures/traces.ts";
import { refusals, type Shown, waiting } from "./context.ts";

export function trellisPanel(shown: Shown): unknown {
  const { settings, session, result, readonly, change, pin } = shown;
  if (!session.analysis.value) return waiting(session.analysis);
  const { focus, analysis, beam } = session.analysis.value;
  const { tokens, spans } = focus.sentence.by("viterbi");
  const matched = tokens.flatMap(({ start }, token) =>
    spans.some((span) => span.pattern && span.start <= start && start < span.end) ? token : [],
  );
  return html`<trellis-lattice
    .analysis=${analysis}
    .words=${focus.words}
    .types=${result.info.types}
    .beam=${beam}
    .show=${settings.show}
    .step=${settings.step}
    .cell=${settings.cell}
    .pinned=${Object.keys(focus.sentence.pins).map(Number)}
    .matched=${matched}
    .pinnable=${!readonly}
    @trellis-step=${({ detail }: CustomEvent<Stepped>) => change(detail)}
    @trellis-pin=${({ detail: { token, label } }: CustomEvent<Place>) =>
      pin(focus.firstToken + token, analysis.labels[label], "trellis")}
  >
    ${refusals(shown, "trellis")}
  </trellis-lattice>`;
}
