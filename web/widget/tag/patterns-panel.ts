// Switches the shipped patterns on and off, and takes the reader's own.
import { TaskStatus } from "@lit/task";
import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";

import { messageOf } from "../../api/source.ts";
import { define } from "../base/define.ts";
import { valueOf } from "../base/events.ts";
import { chooseFile } from "../base/files.ts";
import { base } from "../base/theme.ts";
import { tick } from "../parts/controls.ts";
import { problem } from "../parts/problem.ts";
import type { Context } from "./context.ts";
import { type PatternList, readPatternList, writePatternList } from "./pattern-list.ts";
import { shippedPatterns } from "./settings.ts";
import { readForBox } from "./text-file.ts";

const example = "Zorblax, PRODUCT\nPort Selene, LOC";

@define("trellis-patterns")
export class Patterns extends LitElement {
  static override styles = [
    base,
    css`
      fieldset {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 0.5em;
        min-width: 0;
        margin: 0;
        padding: 0;
        border: 0;
      }
      textarea {
        display: block;
        box-sizing: border-box;
        width: 100%;
        margin-top: 0.2em;
        font-family: ui-monospace, monospace;
        font-size: 0.9em;
        resize: vertical;
      }
      .tick {
        display: flex;
        align-items: baseline;
        gap: 0.35em;
      }
      p {
        margin: 0;
      }
      code {
        overflow-wrap: anywhere;
      }
    `,
  ];

  @property({ attribute: false }) context!: Context;
  @state() private failure?: unknown;

  #change(changes: Partial<PatternList>, destroys?: string): void {
    const list = { ...readPatternList(this.context.settings.patterns), ...changes };
    this.failure = undefined;
    this.context.change({ patterns: writePatternList(list) }, destroys);
  }

  async #open(hasOwn: boolean): Promise<void> {
    const file = await chooseFile(".csv,.tsv,.txt,.json,.jsonl");
    if (!file) return;
    const own = await readForBox(file);
    this.#change({ own }, hasOwn ? `Opened ${file.name} in place of your patterns` : undefined);
  }

  override render(): TemplateResult {
    const { settings, session, readonly } = this.context;
    const { names, own } = readPatternList(settings.patterns);
    const files = names.filter((name) => name !== shippedPatterns);
    const { status, error } = session.patterned;
    const fault =
      status === TaskStatus.ERROR && messageOf(error).replace(/^patterns:(?=\d)/, "Line ");
    const onInput = (event: Event) => {
      session.noteTyping();
      this.#change({ own: valueOf(event) });
    };
    return html`<fieldset ?disabled=${readonly} aria-label="Patterns">
      <p class="hint">
        A pattern marks whatever fits it, and the model labels the other words around that.
      </p>
      ${tick(
        "Dates, times, money, percentages, e-mail and web addresses, and phone numbers",
        names.includes(shippedPatterns),
        (isOn) => this.#change({ names: isOn ? [...files, shippedPatterns] : files }),
      )}
      ${files.length > 0 ? html`<p class="hint">Also those in ${files.join(" and ")}.</p>` : nothing}
      <label>
        Your own patterns: a phrase, a comma and a type on each line
        <textarea
          rows="4"
          wrap="off"
          spellcheck="false"
          autocapitalize="off"
          placeholder=${example}
          .value=${live(own)}
          @input=${onInput}
        ></textarea>
      </label>
      ${problem(this.failure ?? fault)}
      <p class="hint">
        Capitals count. Or write them all as spaCy does:
        <code>{"label": "TICKET", "pattern": [{"TEXT": {"REGEX": "^T[0-9]+$"}}]}</code>
      </p>
      <p ?hidden=${readonly}>
        <button
          @click=${() => this.#open(own !== "").catch((cause: unknown) => (this.failure = cause))}
        >
          Open a file of patterns
        </button>
      </p>
    </fieldset>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-patterns": Patterns;
  }
}
