import { css } from "lit";

/** The layout and the type that all these views share. It adds to the widget's `base`. */
export const layout = css`
  :host {
    container-type: inline-size;
  }
  h2,
  h3 {
    margin: 0;
    font-weight: 600;
    line-height: 1.3;
  }
  h2 {
    font-size: 1.2em;
  }
  h3 {
    font-size: 1em;
  }
  fieldset {
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  legend {
    padding: 0;
  }
  textarea {
    display: block;
    width: 100%;
    resize: vertical;
  }
  ::placeholder {
    color: var(--faint);
  }
  summary {
    color: var(--accent);
    font-size: 0.9em;
  }
  code,
  .code {
    font: 0.85em/1.5 var(--mono);
  }
  .prose {
    max-width: 44em;
  }
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 0.75em;
  }
  .stack.loose {
    gap: 1.5em;
  }
  .stack > p {
    margin: 0;
  }
  .abreast {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: 1em 2em;
  }
  .abreast > * {
    max-width: 100%;
  }
  .card {
    padding: 0.9em 1em;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.15em;
  }
  .field > span,
  legend {
    color: var(--faint);
    font-size: 0.85em;
  }
  .tick {
    display: inline-flex;
    align-items: center;
    gap: 0.35em;
    min-height: 1.7em;
    font-size: 0.9em;
  }
  .split {
    display: grid;
    grid-template-columns: var(--side, 17em) minmax(0, 1fr);
    align-items: start;
    gap: 1.25em 2em;
  }
  @container (max-width: 46em) {
    .split {
      grid-template-columns: minmax(0, 1fr);
    }
  }
`;
