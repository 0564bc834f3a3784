import { html, LitElement, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";

import { define } from "../base/define.ts";
import { valueOf } from "../base/events.ts";
import { download } from "../base/files.ts";
import { count } from "../base/numbers.ts";
import { noStore } from "../base/storage.ts";
import { base } from "../base/theme.ts";
import { field, textField } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { problem } from "../parts/problem.ts";
import { type Cover, labReport } from "./report.ts";
import type { Run } from "./workshop.ts";

const storeKey = "train/report";

/** Takes a student's name and notes, which never enter a link, and saves the report. */
@define("trellis-report-form")
export class ReportForm extends LitElement {
  static override styles = [base, layout];

  @property({ attribute: false }) runs: readonly Run[] = [];
  @property({ attribute: false }) store = noStore;

  @state() private cover?: Cover;
  @state() private error: unknown;

  override connectedCallback(): void {
    super.connectedCallback();
    void this.store.load<Cover>(storeKey).then((kept) => (this.cover ??= kept));
  }

  get #cover(): Cover {
    return this.cover ?? { author: "", notes: "" };
  }

  #edit(changes: Partial<Cover>): void {
    this.cover = { ...this.#cover, ...changes };
    this.store.save(storeKey, "Your name and notes for a report", { ...this.cover, version: 1 });
  }

  async #save(): Promise<void> {
    try {
      download("lab-report.html", await labReport(this.runs, this.#cover), "text/html");
      this.error = undefined;
    } catch (error) {
      this.error = error;
    }
  }

  override render(): TemplateResult {
    const { author, notes } = this.#cover;
    return html`<div class="stack prose">
      <p class="hint">
        One page with the scores, settings and commonest mistakes of
        ${count(this.runs.length, "run")}. It quotes test sentences. To get a PDF, open it and print
        it.
      </p>
      ${textField("Your name", author, (text) => this.#edit({ author: text }))}
      ${field(
        "Your notes: what you tried, and what you found",
        html`<textarea
          rows="5"
          .value=${notes}
          @input=${(event: Event) => this.#edit({ notes: valueOf(event) })}
        ></textarea>`,
      )}
      <div><button @click=${() => this.#save()}>Save the report</button></div>
      ${problem(this.error)}
    </div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-report-form": ReportForm;
  }
}
