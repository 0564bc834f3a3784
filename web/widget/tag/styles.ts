import { css } from "lit";

export const styles = css`
  :host,
  .columns .results {
    display: flex;
    flex-direction: column;
    gap: 0.75em;
  }
  .column,
  .column .results {
    display: contents;
  }
  /* Where there is room, a newcomer sees the trellis beside the decoders, without scrolling. */
  .columns {
    display: flex;
    flex-wrap: wrap;
    gap: 0.75em 2em;
  }
  .columns > * {
    flex: 1 1 35.5em;
    min-width: 0;
  }
  textarea[dir][dir] {
    display: block;
    width: 100%;
    min-height: 2.8em;
    max-height: 10.5em;
    padding: 0.6em 0.8em;
    border-color: color-mix(in srgb, var(--ink) 45%, var(--paper));
    border-radius: var(--radius);
    font-size: 1.1em;
    resize: vertical;
    field-sizing: content;
    /* Typing then paints this box, and nothing around it. */
    contain: paint;
  }
  textarea[dir][readonly] {
    border-color: var(--line);
    background: var(--panel);
  }
  .hint {
    margin: 0;
  }
  details .error {
    margin-block: 0.5em;
  }
  .guide h2 {
    margin: 0.25em 0 0;
    font-size: 0.95em;
    font-weight: 600;
  }
  .guide p {
    margin: 0.15em 0 0;
    color: var(--faint);
    font-size: 0.9em;
  }
  .guide b {
    color: var(--tone, var(--ink));
    font-weight: 600;
  }
  .navigation,
  .width,
  .overrides {
    font-size: 0.9em;
  }
  .width {
    margin-inline-end: 1em;
    flex-wrap: nowrap;
    white-space: nowrap;
  }
  .width input {
    width: 9em;
    min-width: 4em;
  }
  .verdict {
    margin: 0.6em 0 0.3em;
  }
  .override {
    padding-inline-start: 0.7em;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
  }
  .override:has([hidden]) {
    padding: 0.2em 0.7em;
  }
  /* It lies in the gap below the text, so that it moves nothing. */
  .tagging {
    width: 100%;
    height: 0.5em;
    margin-block: -0.625em;
  }
  details {
    border-top: 1px solid var(--line);
  }
  summary {
    padding: 0.45em 0;
    font-size: 0.95em;
    font-weight: 600;
  }
  summary::marker {
    color: var(--faint);
    font-size: 0.8em;
  }
  summary .hint {
    margin-inline-start: 0.4em;
    font-weight: normal;
  }
  details[open] {
    padding-bottom: 0.75em;
  }
  /* A click on a word scrolls to this, and should bring the first of its reasons along. */
  #why summary {
    scroll-margin-bottom: 12em;
  }
  #why label.bar {
    flex: 1 1 14em;
    min-width: 0;
  }
  .key {
    margin-top: 0.4em;
  }
  [aria-disabled="true"] {
    color: var(--faint);
    cursor: default;
  }
  .gold {
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  .menus {
    gap: 0.4em;
    margin-top: 0.5em;
  }
  .menus label {
    display: grid;
    justify-items: center;
  }
  .menus select {
    padding-inline: 0.2em;
    font-size: 0.85em;
  }
  .field input {
    color: var(--ink);
    display: block;
    width: 100%;
    margin: 0.3em 0 0.5em;
    font-family: var(--mono);
  }
`;
