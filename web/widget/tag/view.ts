import "../parts/loading.ts";
import "./editor.ts";

import { initialState, Task, TaskStatus } from "@lit/task";
import { css, html, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";

import { messageOf } from "../../api/source.ts";
import { define } from "../base/define.ts";
import { announceResult } from "../base/events.ts";
import { base } from "../base/theme.ts";
import { View } from "../parts/view.ts";
import { type Context, waiting, withPanel } from "./context.ts";
import type { Edit } from "./editor.ts";
import { decoders, highlights, navigation, overrides } from "./overview.ts";
import { decodedOf, type Result, sentenceAt } from "./result.ts";
import { Session } from "./session.ts";
import { readSettings, type Settings } from "./settings.ts";

type Depth = typeof import("./depth.ts");

interface Fold {
  name: string;
  title: string;
  hint: string;
  draw: Exclude<keyof Depth, "goldReport">;
}

const folds: Fold[] = [
  { name: "why", title: "Why this label?", hint: "or click any word", draw: "whyPanel" },
  {
    name: "trellis",
    title: "The trellis",
    hint: "step through each decoder",
    draw: "trellisPanel",
  },
  { name: "nbest", title: "Best paths", hint: "the five top labellings", draw: "nbestPanel" },
  { name: "gold", title: "Gold labels", hint: "score the decoders", draw: "goldPanel" },
  { name: "files", title: "Model and files", hint: "open, copy, download", draw: "filesPanel" },
];

const styles = css`
  :host {
    display: flex;
    flex-direction: column;
    gap: 0.75em;
  }
  .error,
  .hint {
    margin: 0;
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
  /* It lies in the gap below the text, so that it moves nothing, and quick work never shows it. */
  .tagging {
    width: 100%;
    height: 0.5em;
    margin-block: -0.625em;
    animation: unseen 0.4s step-end;
  }
  @keyframes unseen {
    from {
      visibility: hidden;
    }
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
  .field input {
    display: block;
    width: 100%;
    margin: 0.3em 0 0.5em;
    font-family: var(--mono);
  }
`;

/** The tagging view. Like the other views, it shows its `state` and announces changes to it. */
@define("trellis-tag-view")
export class TagView extends View {
  static override styles = [base, styles];

  /** The panels to show; all if it is empty. */
  @property({ attribute: false }) panels: readonly string[] = [];

  readonly #session = new Session(
    this,
    () => this.#settings,
    (result) => this.#onResult(result),
  );
  /** The code that draws what is open. */
  readonly #depth = new Task(this, {
    args: () => [this.#settings.open.length > 0 || this.#settings.gold !== ""] as const,
    task: ([isNeeded]) => (isNeeded ? import("./depth.ts") : initialState),
  });
  #settings!: Settings;
  /** The last edit, until its sentence is known. */
  #edit?: Edit;

  protected override willUpdate(): void {
    const settings = readSettings(this.state);
    this.#settings = { ...settings, open: settings.open.filter((name) => this.#shows(name)) };
  }

  #shows(panel: string): boolean {
    return this.panels.length === 0 || this.panels.includes(panel);
  }

  #onEdit({ detail: edit }: CustomEvent<Edit>): void {
    this.#edit = edit;
    this.change({ text: edit.text, pins: undefined });
  }

  #onResult(result: Result): void {
    if (this.#edit?.text === result.text) {
      const sentence = sentenceAt(result, this.#edit.caret);
      if (sentence !== this.#settings.sentence) this.change({ sentence, token: undefined });
      this.#edit = undefined;
    }
    announceResult(this, decodedOf(result));
  }

  #status(): unknown {
    const { model, tagging, progress, error = this.#depth.error } = this.#session;
    if (error !== undefined) {
      return html`<p class="error" role="alert">
        ${messageOf(error)}
        <button class="quiet" ?hidden=${!model.error} @click=${() => model.run()}>Try again</button>
      </p>`;
    }
    if (model.status === TaskStatus.PENDING) {
      return html`<trellis-loading
        label="Loading the model"
        .download=${progress}
      ></trellis-loading>`;
    }
    return tagging.status === TaskStatus.PENDING
      ? html`<progress class="tagging" aria-label="Tagging"></progress>`
      : nothing;
  }

  #fold({ name, title, hint, draw }: Fold, context: Context): unknown {
    if (!this.#shows(name) || (!context.session.focus && name !== "files")) return nothing;
    const isOpen = context.settings.open.includes(name);
    const onToggle = ({ target }: Event) => {
      const { open } = target as HTMLDetailsElement;
      if (open !== isOpen) this.change(withPanel(this.#settings, name, open));
    };
    return html`<details .open=${isOpen} @toggle=${onToggle}>
      <summary>${title} <span class="hint">${hint}</span></summary>
      ${isOpen ? (this.#depth.value?.[draw](context) ?? waiting(context)) : nothing}
    </details>`;
  }

  override render(): TemplateResult {
    const { focus } = this.#session;
    const context: Context = {
      settings: this.#settings,
      session: this.#session,
      readonly: this.readonly,
      change: this.change,
    };
    const editor = html`<trellis-editor
      .text=${this.#settings.text}
      .offset=${focus?.viterbi.tokens[0]?.start ?? 0}
      .readonly=${this.readonly}
      @trellis-edit=${this.#onEdit}
    ></trellis-editor>`;
    // Below the opening example, the progress bar moves nothing that is being read when it goes.
    const isEarly = focus && this.#session.model.status === TaskStatus.PENDING;
    const showsDecoders = focus && this.#shows("decoders");
    return html`${this.#shows("text") ? editor : nothing} ${isEarly ? nothing : this.#status()}
      ${focus && this.#shows("highlights") ? highlights(context, focus) : nothing}
      ${focus ? navigation(context, focus) : nothing}
      ${showsDecoders ? decoders(context, focus, this.#shows("why")) : nothing}
      ${showsDecoders ? this.#depth.value?.goldReport(context, focus) : nothing}
      ${overrides(context)} ${isEarly ? this.#status() : nothing}
      <div>${folds.map((fold) => this.#fold(fold, context))}</div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-tag-view": TagView;
  }
}
