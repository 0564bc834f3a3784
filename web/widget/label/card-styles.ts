import { css } from "lit";

export const cardStyles = css`
  .types {
    max-height: 9.5em;
    gap: 0.3em;
    padding: 2px;
    overflow-y: auto;
    font-size: 0.9em;
  }
  button.type {
    border-color: color-mix(in srgb, var(--hue) 60%, var(--paper));
    background: color-mix(in srgb, var(--hue) 22%, var(--paper));
    overflow-wrap: anywhere;
  }
  button.type.first {
    outline: 2px solid var(--accent);
  }
  .finder {
    width: 11em;
  }
  kbd {
    margin-inline-start: 0.4em;
    font: 0.8em var(--mono);
  }
  @media (hover: none) {
    kbd {
      display: none;
    }
  }
  @container (max-width: 28em) {
    .decide kbd {
      display: none;
    }
  }
  .text {
    min-height: 6.5em;
    padding: 0.8em 0.9em;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
    font-size: 1.25em;
    line-height: 2.2;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    -webkit-user-select: none;
    user-select: none;
    /* A finger that moves sideways selects, and one that moves up or down scrolls. */
    touch-action: pan-y pinch-zoom;
  }
  .token {
    padding-block: 0.2em;
    cursor: pointer;
  }
  /* Two tokens with no space between them must still look like two. */
  .token.joined {
    margin-inline-start: 2px;
  }
  .text:focus .cursor {
    box-shadow: 0 3px 0 var(--accent);
  }
  .selected {
    padding-block: 0.2em;
    background: var(--accent);
    color: var(--paper);
  }
  mark {
    margin-inline: 1px;
    padding: 0.25em 0.2em;
    border: 2px solid var(--hue);
    border-radius: 6px;
    background: color-mix(in srgb, var(--hue) 26%, var(--paper));
    color: inherit;
    -webkit-box-decoration-break: clone;
    box-decoration-break: clone;
  }
  mark.guess {
    border-style: dashed;
    background: none;
  }
  .name {
    margin-inline-start: 0.4em;
    font-size: 0.6em;
    font-weight: 600;
    cursor: pointer;
    unicode-bidi: isolate;
    vertical-align: 0.15em;
  }
  .guess .name {
    font-style: italic;
    font-weight: normal;
  }
  .remove {
    padding: 0.3em 0.2em 0.3em 0.3em;
    font-size: 0.8em;
    cursor: pointer;
  }
  .remove::after {
    content: "×";
  }
  .tokens mark {
    display: inline-grid;
    justify-items: center;
    max-width: 100%;
    margin-block: 0.15em;
    padding: 0 0.25em 0.15em;
    line-height: 1.3;
  }
  .tokens .name {
    margin: 0.3em 0 0;
  }
  .letters {
    gap: 0.2em 0;
    font-size: 1.25em;
  }
  .letters button {
    min-width: 24px;
    margin-inline: 3px;
    padding: 0;
    border-color: transparent;
    color: var(--faint);
  }
  .letters [aria-pressed="true"] {
    color: var(--accent);
    font-weight: 700;
  }
  .decide {
    justify-content: space-between;
  }
  .decide .primary {
    min-width: 7.5em;
    min-height: 2.5em;
    font-weight: 600;
  }
`;
