import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";

import { messageOf } from "../../api/source.ts";
import { define } from "../base/define.ts";
import { valueOf } from "../base/events.ts";
import { chooseFile, download } from "../base/files.ts";
import { base } from "../base/theme.ts";
import { modelChoices } from "../models/catalogue.ts";
import { provideModel } from "../models/models.ts";
import type { Context } from "./context.ts";

const formats = {
  JSON: { output: "json", file: "tagged.jsonl" },
  CoNLL: { output: "columns", file: "tagged.conll" },
} as const;

type Format = keyof typeof formats;

const largestText = 16 << 20;

async function readText(file: File): Promise<string> {
  if (file.size > largestText) {
    throw new Error(`${file.name} is over ${largestText >> 20} MiB. Use “trellis tag” for it.`);
  }
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(`${file.name} is not plain text in UTF-8. Save it as that first.`, { cause });
  }
}

/** Where the model and the text come from, and where the result goes. */
@define("trellis-files")
export class Files extends LitElement {
  static override styles = [
    base,
    css`
      .grid {
        display: grid;
        grid-template-columns: auto minmax(0, 1fr);
        align-items: baseline;
        gap: 0.6em 1em;
      }
      .bar {
        gap: 0.4em;
      }
      p {
        margin: 0.4em 0 0;
        overflow-wrap: anywhere;
      }
    `,
  ];

  @property({ attribute: false }) context!: Context;
  @state() private notice = "";
  @state() private error = "";

  /** A listener that shows how an action went. */
  #trying(action: () => Promise<void>): () => void {
    return () => {
      this.notice = this.error = "";
      action().catch((error: unknown) => (this.error = messageOf(error)));
    };
  }

  #useModel(model: string): void {
    this.context.change({ model, pins: undefined, gold: undefined });
  }

  async #openModel(): Promise<void> {
    const file = await chooseFile(".trellis");
    if (!file) return;
    provideModel(file.name, file);
    // A newer file may have the name of the one in use.
    void this.context.session.model.run([file.name]);
    this.#useModel(file.name);
  }

  async #openText(): Promise<void> {
    const file = await chooseFile(".txt,text/plain");
    if (!file) return;
    const text = await readText(file);
    this.context.change({ text, pins: undefined, sentence: undefined, token: undefined });
  }

  #written(format: Format): Promise<string> {
    const { text, constraints, pins } = this.context.settings;
    const tagger = this.context.session.model.value!;
    const confidence = format === "JSON" && tagger.info.probabilistic;
    return tagger.write(text, { output: formats[format].output, constraints, pins, confidence });
  }

  async #copy(format: Format): Promise<void> {
    const written = await this.#written(format);
    try {
      await navigator.clipboard.writeText(written);
    } catch (cause) {
      throw new Error("This page may not use the clipboard. Download the result.", { cause });
    }
    this.notice = `Copied as ${format}.`;
  }

  async #download(format: Format): Promise<void> {
    download(formats[format].file, await this.#written(format), "text/plain");
  }

  #sources(): TemplateResult {
    const { settings, session } = this.context;
    const names = modelChoices(settings.model).map(({ id }) => id);
    const option = (name: string) =>
      html`<option value=${name} .selected=${live(name === settings.model)}>${name}</option>`;
    const info = session.model.value?.info;
    const about = info && [info.card.description, `${info.kind}, ${info.labels.length} labels`];
    return html`<label for="model">Model</label>
      <div>
        <div class="bar">
          <select id="model" @change=${(event: Event) => this.#useModel(valueOf(event))}>
            ${names.map(option)}
          </select>
          <button @click=${this.#trying(() => this.#openModel())}>Open your own model</button>
        </div>
        <p class="hint">${about?.filter(Boolean).join(" · ")}</p>
      </div>
      <span>Text</span>
      <div class="bar">
        <button @click=${this.#trying(() => this.#openText())}>Open a text file</button>
        <span class="hint">Your files stay in this browser.</span>
      </div>`;
  }

  override render(): TemplateResult {
    const button = (verb: string, format: Format, action: () => Promise<void>) =>
      html`<button ?disabled=${!this.context.session.model.value} @click=${this.#trying(action)}>
        ${verb} ${format}
      </button>`;
    const names = Object.keys(formats) as Format[];
    return html`<div class="grid">
        ${this.context.readonly ? nothing : this.#sources()}
        <span>Result</span>
        <div class="bar">
          ${names.map((format) => button("Copy", format, () => this.#copy(format)))}
          ${names.map((format) => button("Download", format, () => this.#download(format)))}
          <span class="hint" role="status">${this.notice}</span>
        </div>
      </div>
      ${this.error && html`<p class="error" role="alert">${this.error}</p>`}`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-files": Files;
  }
}
