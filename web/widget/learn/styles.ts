// The look of a chapter: one column of prose, which figures may overhang.
import { css } from "lit";

const prose = css`
  :host {
    container-type: inline-size;
  }
  article {
    max-width: 50em;
    margin: 0 auto 0.75em;
  }
  article > :not(figure) {
    max-width: 38rem;
    margin-inline: auto;
  }
  .prose,
  dd {
    font-size: 1.0625em;
    line-height: 1.6;
  }
  .prose > :is(p, ul, ol, table) {
    margin-block: 0.85em;
  }
  .prose :is(ul, ol) {
    padding-inline-start: 1.4em;
  }
  .prose li + li {
    margin-top: 0.35em;
  }
  h2 {
    margin: 0.1em 0 0.3em;
    font-size: clamp(1.6em, 6cqi, 2.2em);
    letter-spacing: -0.02em;
    line-height: 1.15;
    text-wrap: balance;
  }
  h2:focus {
    outline: none;
  }
  h3 {
    margin: 1.8em 0 0.4em;
    font-size: 1.25em;
    line-height: 1.25;
  }
  .question {
    margin: 0 0 1.4em;
    color: var(--faint);
    font-size: 1.25em;
    line-height: 1.4;
  }
  dfn {
    font-style: normal;
    font-weight: 700;
  }
  code {
    padding: 0.05em 0.25em;
    border-radius: 4px;
    background: var(--panel);
    font: 0.85em var(--mono);
    white-space: nowrap;
  }
  a.term {
    color: inherit;
    text-decoration: underline dotted var(--faint);
    text-underline-offset: 0.2em;
  }
  .formula-display {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    justify-content: center;
    gap: 0.6em 0;
    margin: 1.1em 0;
    font-size: clamp(0.85em, 4.4cqi, 1.08em);
  }
  .prose table {
    width: 100%;
    border-collapse: collapse;
    font-size: clamp(0.78em, 3.8cqi, 0.9em);
    line-height: 1.35;
  }
  .prose :is(th, td) {
    padding: 0.4em 0.6em 0.4em 0;
    border-bottom: 1px solid var(--line);
    text-align: start;
    vertical-align: top;
  }
  .definition {
    margin-block: 0.6em;
    padding: 0.3em 0.9em;
    border-inline-start: 3px solid var(--accent);
    background: var(--panel);
  }
`;

const figures = css`
  figure {
    margin: 1.6em 0;
    padding: clamp(0.5em, 2.4cqi, 1.2em);
    padding-bottom: 0.4em;
    border: 1px solid var(--line);
    border-radius: calc(var(--radius) * 1.25);
  }
  @container (max-width: 26em) {
    figure {
      padding-inline: 0;
      border-inline: 0;
      border-radius: 0;
    }
  }
  figure.alone {
    margin: 0;
    padding: 0;
    border: 0;
  }
  figcaption {
    margin-top: 0.4em;
    font-size: 0.925em;
  }
  figcaption .bar {
    justify-content: end;
    min-height: 2em;
    margin: 0;
  }
  figcaption button.quiet {
    padding: 0;
    text-decoration: underline;
  }
`;

const lists = css`
  .contents {
    margin-block: 1.5em;
    padding: 0;
    list-style: none;
  }
  .contents a {
    display: grid;
    grid-template-columns: 1.8em 1fr auto;
    gap: 0 0.6em;
    padding: 0.7em 0.4em;
    border-top: 1px solid var(--line);
    color: var(--faint);
    text-decoration: none;
  }
  .contents a:hover {
    background: var(--panel);
  }
  .contents b {
    display: block;
    color: var(--accent);
    font-size: 1.1em;
  }
  .contents .number {
    font-size: 1.1em;
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
  .done {
    color: var(--good);
  }
  dt {
    margin-top: 1em;
    font-weight: 700;
  }
  dd {
    margin: 0;
  }
  dt.chosen,
  dt.chosen + dd {
    background: color-mix(in srgb, var(--accent) 9%, var(--paper));
  }
  nav.bar {
    min-height: 2em;
    gap: 0.5em 1em;
  }
  nav.onward {
    justify-content: space-between;
    margin-top: 2.5em;
    padding-top: 1em;
    border-top: 1px solid var(--line);
  }
`;

const print = css`
  @media print {
    :host {
      font-size: 10.5pt;
      print-color-adjust: exact;
    }
    nav.bar,
    figcaption .bar,
    .definition {
      display: none;
    }
    article > :not(figure) {
      max-width: none;
    }
    figure,
    trellis-check,
    .formula-display,
    table {
      break-inside: avoid;
    }
    /* A figure was laid out for the screen, and is not drawn again for the narrower paper. */
    trellis-lesson-figure {
      font-size: var(--trellis-font-size, 16px);
      zoom: 0.8;
    }
    h3,
    .prose:has(h3) {
      break-after: avoid;
    }
    a.term {
      text-decoration: none;
    }
  }
`;

export const chapterStyles = [prose, figures, lists, print];
