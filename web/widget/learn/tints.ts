// The colours that a formula's terms share with the figures, and the look of the set prose.
import { css, unsafeCSS } from "lit";

import type { Tint } from "./content.ts";

const hues: Record<Tint, string> = {
  emission: "#0a7cff",
  transition: "#e06c00",
  past: "#00a07a",
  future: "#b04fe0",
  gold: "#2a9d3c",
  guess: "#e83e78",
};

// A share of the ink makes each dark on light paper and light on dark, whatever the page's theme.
const classes = Object.entries(hues).map(
  ([tint, hue]) => `:host { --${tint}: color-mix(in srgb, ${hue} 64%, var(--ink)); }
    .tint-${tint} { --tint: var(--${tint}); }`,
);

export const tintStyles = css`
  ${unsafeCSS(classes.join(""))}
  [class*="tint-"] {
    --heat: color-mix(in srgb, var(--tint) 38%, var(--paper));
  }
  [class*="tint-"]:not(trellis-heat-map) {
    color: var(--tint);
  }
  math {
    font-family:
      "Cambria Math", "STIX Two Math", "Latin Modern Math", "Noto Sans Math",
      "DejaVu Math TeX Gyre", math;
  }
  /* Without a font for mathematics, a limit would touch its sign. */
  :is(munder, munderover) > :nth-child(2) {
    padding-top: 0.2em;
  }
`;
