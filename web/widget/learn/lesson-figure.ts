import "../parts/figure.ts";

import { initialState, Task, TaskStatus } from "@lit/task";
import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";

import { define } from "../base/define.ts";
import { tell } from "../base/events.ts";
import { type Changes, encodeState, type State } from "../base/state.ts";
import { base } from "../base/theme.ts";
import { layout } from "../parts/layout.ts";
import { problem } from "../parts/problem.ts";
import { Room } from "../parts/room.ts";
import { pending } from "../parts/view.ts";
import type { Figure } from "./content.ts";
import { type Lesson, longestInput, type Panel } from "./lesson.ts";
import { tintStyles } from "./tints.ts";

const lessons = import.meta.glob<{ default: Lesson<unknown> }>("./figures/*.ts");

const styles = css`
  textarea {
    max-height: 14em;
    field-sizing: content;
  }
  details > .stack {
    margin-top: 0.5em;
  }
  svg {
    display: block;
  }
  svg text {
    fill: currentColor;
    font-size: 13px;
    text-anchor: middle;
  }
  .slider {
    display: flex;
    flex: 1 1 16em;
    align-items: center;
    gap: 0.6em;
    max-width: 28em;
    font-size: 0.925em;
  }
  /* Sliders that stand one below another line up. */
  .stack > .slider span {
    min-width: 7em;
  }
  .stack > .sums {
    justify-self: start;
  }
  .slider input {
    flex: 1;
    min-width: 3em;
    min-height: 24px;
    accent-color: var(--tint, var(--accent));
  }
  .slider b {
    min-width: 2.2em;
    font-variant-numeric: tabular-nums;
  }
  .gauge {
    display: block;
    width: clamp(2.5em, 16cqi, 9em);
    height: 0.7em;
    background: var(--panel);
  }
  .gauge span {
    display: block;
    height: 100%;
    background: var(--tint, var(--faint));
  }
  .sums tfoot tr:first-child > * {
    border-top: 1px solid var(--line);
  }
  .legend span {
    white-space: nowrap;
  }
  .stale {
    /* It keeps its room, so that the page does not jump while the reader types. */
    visibility: hidden;
  }
  @container (max-width: 26em) {
    .sums :is(th, td) {
      padding-inline: 0.25em;
    }
    table.sums {
      font-size: 0.82em;
    }
    .sums thead th {
      font-size: 0.85em;
    }
    .slider {
      flex-basis: 10em;
    }
  }
  @media print {
    button.primary,
    details:not([open]) {
      display: none;
    }
  }
`;

/** Runs one figure of a chapter. Fires `trellis-edit` with the reader's changes. */
@define("trellis-lesson-figure")
export class LessonFigure extends LitElement {
  static override styles = [base, layout, tintStyles, styles];

  @property({ attribute: false }) figure!: Figure;
  @property({ attribute: false }) edits: State = {};
  @property({ type: Boolean }) readonly = false;

  readonly #room = new Room(this);
  /** The last result. It stays, hidden, after an error. */
  #result?: { value: unknown };

  readonly #lesson = new Task(this, {
    args: () => [this.figure.lesson] as const,
    task: async ([name]) => (await lessons[`./figures/${name}.ts`]!()).default,
    onComplete: ({ styles }) => {
      const root = this.shadowRoot!;
      if (styles) root.adoptedStyleSheets = [...root.adoptedStyleSheets, styles.styleSheet!];
    },
  });

  readonly #computing = new Task(this, {
    args: () => {
      const lesson = this.#lesson.value;
      const read = Object.entries(this.#state).filter(([n]) => !lesson?.drawingOnly?.includes(n));
      return [lesson, encodeState(Object.fromEntries(read))] as const;
    },
    task: ([lesson]) => {
      if (Object.values(this.edits).some(({ length }) => length > longestInput)) {
        throw new Error(`A figure takes at most ${longestInput.toLocaleString("en")} characters.`);
      }
      return lesson?.compute(this.#state) ?? initialState;
    },
    onComplete: (value) => (this.#result = { value }),
  });

  get #state(): State {
    return { ...this.#lesson.value?.defaults, ...this.figure.settings, ...this.edits };
  }

  override render(): TemplateResult {
    const lesson = this.#lesson.value;
    const error = this.#lesson.error ?? this.#computing.error;
    const change = (changes: Changes) => tell(this, "trellis-edit", changes);
    const panel: Panel = { state: this.#state, change, width: this.#room.width || 320 };
    const isBusy = !error && this.#computing.status !== TaskStatus.COMPLETE;
    // Until something has worked, the cause may be a download and not what the reader typed.
    const retry = !this.#result && {
      label: "Try again",
      mend: () => void (lesson ? this.#computing : this.#lesson).run(),
    };
    const controls = lesson?.controls?.(panel);
    return html`<div class="stack" aria-busy=${isBusy}>
      ${controls ? html`<fieldset class="stack" ?disabled=${this.readonly}>${controls}</fieldset>` : nothing}
      ${problem(error, retry)}
      <div class="stack ${error ? "stale" : ""}">
        ${this.#result ? lesson!.draw(this.#result.value, panel) : pending(error)}
      </div>
    </div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-lesson-figure": LessonFigure;
  }
}
