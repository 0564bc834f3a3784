// The look that every view shares. The colours are those of Okabe and Ito's palette, which stay
// apart under colour blindness, and no view relies on them alone.
import { css, type CSSResult, unsafeCSS } from "lit";

/** Each colour's light and dark value, and the custom property by which a page may overrule it. */
const palette = {
  paper: ["#ffffff", "#16191f", "background"],
  ink: ["#1d2430", "#e6e9ef", "text"],
  accent: ["#0b62b0", "#7ab8f5", "accent"],
  greedy: ["#b04a00", "#f5a25d", "greedy"],
  beam: ["#9c3d85", "#e59ed0", "beam"],
  viterbi: ["#00705a", "#4fd1ae", "viterbi"],
  heat: ["#6db3ee", "#2f6cab"],
  warm: ["#f0a868", "#8f5120"],
  bad: ["#b3261e", "#ff9c94"],
  good: ["#1b6e3c", "#7fd69b"],
};

function paints(choose: (light: string, dark: string) => string): CSSResult {
  const declarations = Object.entries(palette).map(([name, [light, dark, setting]]) => {
    const colour = choose(light!, dark!);
    return `--${name}: ${setting ? `var(--trellis-${setting}, ${colour})` : colour};`;
  });
  return unsafeCSS(declarations.join(""));
}

/** Declared once, at the top of a page or widget. Each follows `color-scheme`. */
export const tokens = css`
  :host,
  :root {
    ${paints((light, dark) => `light-dark(${light}, ${dark})`)}
    --radius: var(--trellis-radius, 8px);
    --font: var(--trellis-font, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif);
    --mono: var(--trellis-mono-font, ui-monospace, "SF Mono", Menlo, Consolas, monospace);
    --panel: color-mix(in srgb, var(--ink) 4%, var(--paper));
    --line: color-mix(in srgb, var(--ink) 15%, var(--paper));
    --faint: color-mix(in srgb, var(--ink) 70%, var(--paper));
  }
  /* Such a browser cannot tell a style what scheme the page has, so only \`theme\` makes it dark. */
  @supports not (color: light-dark(red, red)) {
    :host,
    :root {
      ${paints((light) => light)}
    }
    :host(:not([theme])) {
      color-scheme: light;
    }
    :host([theme="dark"]) {
      ${paints((_, dark) => dark)}
    }
    @media (prefers-color-scheme: dark) {
      :host([theme="auto"]),
      :root {
        ${paints((_, dark) => dark)}
      }
    }
  }
`;

const controls = css`
  button,
  input,
  select,
  textarea {
    font: inherit;
    color: inherit;
    accent-color: var(--accent);
  }
  button,
  select,
  textarea,
  input:not([type="range"], [type="checkbox"], [type="radio"]) {
    min-height: 2em;
    max-width: 100%;
    padding: 0.2em 0.7em;
    border: 1px solid var(--line);
    border-radius: calc(var(--radius) * 0.75);
    background: var(--paper);
  }
  button,
  summary {
    cursor: pointer;
  }
  button:hover:enabled {
    border-color: var(--faint);
  }
  button:disabled {
    cursor: default;
    opacity: 0.45;
  }
  button.primary {
    border-color: var(--accent);
    background: var(--accent);
    color: var(--paper);
  }
  button.quiet {
    border-color: transparent;
    background: none;
    color: var(--accent);
  }
  .segmented {
    display: inline-flex;
    flex-wrap: wrap;
    padding: 2px;
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--ink) 7%, var(--paper));
  }
  .segmented button {
    border-color: transparent;
    background: none;
  }
  .segmented [aria-pressed="true"] {
    border-color: var(--line);
    background: var(--paper);
    font-weight: 600;
  }
  progress {
    accent-color: var(--accent);
  }
  :focus-visible {
    outline: 2px solid var(--accent);
    outline-offset: 1px;
  }
`;

const colours = css`
  .chip {
    padding: 0.1em 0.4em;
    border-radius: 4px;
    background: color-mix(in srgb, var(--hue) 26%, var(--paper));
    color: var(--ink);
    font: 500 0.8em var(--font);
    white-space: nowrap;
    unicode-bidi: isolate;
  }
  .hue-none {
    --hue: transparent;
    background: none;
    color: var(--faint);
  }
  .hue-0 {
    --hue: var(--trellis-type-1, #e69f00);
  }
  .hue-1 {
    --hue: var(--trellis-type-2, #56b4e9);
  }
  .hue-2 {
    --hue: var(--trellis-type-3, #009e73);
  }
  .hue-3 {
    --hue: var(--trellis-type-4, #cc79a7);
  }
  .hue-4 {
    --hue: var(--trellis-type-5, #5a5fd8);
  }
  .hue-5 {
    --hue: var(--trellis-type-6, #d9cb1e);
  }
  .hue-6 {
    --hue: var(--trellis-type-7, #d55e00);
  }
  .hue-7 {
    --hue: var(--trellis-type-8, #8a8f98);
  }
  .greedy {
    --tone: var(--greedy);
    --dashes: 1 4;
  }
  .beam {
    --tone: var(--beam);
    --dashes: 6 5;
  }
  .viterbi {
    --tone: var(--viterbi);
    --dashes: none;
  }
  .trail {
    fill: none;
    stroke: var(--tone);
    stroke-dasharray: var(--dashes);
    stroke-linecap: round;
    stroke-width: 2.25;
  }
`;

/** For the styles of every component. It needs `tokens` somewhere above it. */
export const base = css`
  :host {
    display: block;
    min-width: 0;
  }
  *,
  ::before {
    box-sizing: border-box;
  }
  :host([hidden]),
  [hidden] {
    display: none !important;
  }
  p {
    margin: 0.5em 0;
  }
  a {
    color: var(--accent);
  }
  .bar {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.4em 0.75em;
  }
  .hint {
    color: var(--faint);
    font-size: 0.875em;
  }
  .error {
    padding: 0.5em 0.75em;
    border-inline-start: 3px solid var(--bad);
    background: color-mix(in srgb, var(--bad) 8%, var(--paper));
    overflow-wrap: anywhere;
  }
  .scroll {
    position: relative;
    overflow-x: auto;
  }
  /* Read aloud, but not shown. */
  .hidden {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }
  table.sums {
    border-collapse: collapse;
    font-size: 0.9em;
    font-variant-numeric: tabular-nums;
  }
  .sums :is(th, td) {
    padding: 0.2em 0.6em;
    font-weight: inherit;
    text-align: end;
    white-space: nowrap;
  }
  .sums thead :is(th, td) {
    border-bottom: 1px solid var(--line);
    color: var(--faint);
  }
  .sums .words {
    text-align: start;
  }
  ${controls}
  ${colours}
`;
