import { TaskStatus } from "@lit/task";
import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";

import { loadTagger, type Sentence } from "../../api/engine.ts";
import { messageOf } from "../../api/source.ts";
import { define } from "../base/define.ts";
import { chooseFile, download } from "../base/files.ts";
import { base } from "../base/theme.ts";
import { modelChoices } from "../models/catalogue.ts";
import { keepModel, providedModels } from "../models/models.ts";
import { menu } from "../parts/controls.ts";
import { problem } from "../parts/problem.ts";
import { type Context, toSentence } from "./context.ts";
import { markPins } from "./pins.ts";
import { writePins } from "./settings.ts";
import { readForBox, readTextFile } from "./text-file.ts";

const formats = {
  JSON: { output: "json", file: "tagged.jsonl" },
  CoNLL: { output: "columns", file: "tagged.conll" },
  redacted: { output: "redacted", file: "redacted.txt" },
} as const;

type Format = keyof typeof formats;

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
      .error {
        flex-basis: 100%;
        margin-top: 0.4em;
      }
      p {
        margin: 0.4em 0 0;
        overflow-wrap: anywhere;
      }
    `,
  ];

  @property({ attribute: false }) context!: Context;
  @state() private notice = "";
  /** The last failure, and the row of buttons that it belongs to. */
  @state() private failure?: { row: string; error: unknown };

  /** A listener that shows how an action went. */
  #trying(row: string, action: () => Promise<void>): () => void {
    return () => {
      this.notice = "";
      this.failure = undefined;
      action().catch((error: unknown) => (this.failure = { row, error }));
    };
  }

  #problem(row: string): unknown {
    return problem(this.failure?.row === row && this.failure.error);
  }

  async #openModel(): Promise<void> {
    const file = await chooseFile(".trellis");
    if (!file) return;
    const bytes = new Uint8Array(await file.arrayBuffer());
    // A file that is no model is refused here, and neither kept nor put in place of one that works.
    const trial = await loadTagger(bytes).catch((cause: unknown) => {
      throw new Error(messageOf(cause).replace("the given bytes", file.name), { cause });
    });
    trial.dispose();
    // An earlier file of this name may be the only copy of its model.
    let name = file.name;
    for (let copy = 2; providedModels().includes(name); ++copy) name = `${file.name} (${copy})`;
    keepModel(this.context.store, name, bytes);
    this.context.change({ model: name });
  }

  async #openText(): Promise<void> {
    const file = await chooseFile(".txt,text/plain");
    if (!file) return;
    this.context.change({ text: await readForBox(file), ...toSentence(0) }, `Opened ${file.name}`);
  }

  async #written(format: Format): Promise<string> {
    const { tagger, result } = this.context.session;
    const { text, constraints, sentences, firstTokens, info } = result!;
    const pins = Object.fromEntries(
      sentences.flatMap((sentence, index) =>
        Object.entries(sentence.pins).map(
          ([token, label]) => [firstTokens[index]! + Number(token), label] as const,
        ),
      ),
    );
    const confidence = format === "JSON" && info.probabilistic;
    const written = await tagger!.write(text, {
      output: formats[format].output,
      constraints,
      pins,
      confidence,
    });
    if (format !== "JSON") return written;
    const marked = (line: string, index: number) => {
      const own = sentences[index]?.pins ?? {};
      return writePins(own) ? JSON.stringify(markPins(JSON.parse(line) as Sentence, own)) : line;
    };
    return written.split("\n").map(marked).join("\n");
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

  /** The text box would change a file's line ends, so this goes past it. */
  async #redactFile(): Promise<void> {
    const file = await chooseFile("");
    if (!file) return;
    const { tagger, settings } = this.context.session;
    const options = { output: "redacted", constraints: settings.constraints } as const;
    const redacted = await tagger!.write(await readTextFile(file), options);
    download(file.name.replace(/(\.\w+)?$/, ".redacted$1"), redacted, "text/plain");
  }

  #redaction(): unknown {
    const { tagger, result, patterned, settings } = this.context.session;
    if (tagger?.info.scheme === "none" && settings.patterns === "") return nothing;
    // Without its patterns, the tagger would leave in what they are there to take out.
    const isReady = tagger && result && patterned.status === TaskStatus.COMPLETE;
    const button = (name: string, action: () => Promise<void>) =>
      html`<button ?disabled=${!isReady} @click=${this.#trying("redact", action)}>${name}</button>`;
    return html`<span>Redact</span>
      <div>
        <div class="bar">
          ${button("Copy redacted", () => this.#copy("redacted"))}
          ${button("Download redacted", () => this.#download("redacted"))}
          ${button("Redact a file", () => this.#redactFile())} ${this.#problem("redact")}
        </div>
        <p class="hint">
          Each marked span becomes its type, such as [PER]. Some will be missed, so read the result
          before you share it.
        </p>
      </div>`;
  }

  #sources(): TemplateResult {
    const { settings, session, change } = this.context;
    const info = session.tagger && session.model.value?.info;
    const about = info && [info.card.description, `${info.kind}, ${info.labels.length} labels`];
    return html`<span>Model</span>
      <div>
        <div class="bar">
          ${menu("Model in use", modelChoices(settings.model), settings.model, (model) => change({ model }))}
          <button @click=${this.#trying("model", () => this.#openModel())}>
            Open your own model
          </button>
        </div>
        ${this.#problem("model")}
        <p class="hint">${about?.filter(Boolean).join(" · ")}</p>
      </div>
      <span>Text</span>
      <div class="bar">
        <button @click=${this.#trying("text", () => this.#openText())}>Open a text file</button>
        <span class="hint">Your files stay in this browser.</span>
        ${this.#problem("text")}
      </div>`;
  }

  override render(): TemplateResult {
    const { tagger, result } = this.context.session;
    const button = (verb: string, format: Format, action: () => Promise<void>) =>
      html`<button ?disabled=${!tagger || !result} @click=${this.#trying("result", action)}>
        ${verb} ${format}
      </button>`;
    const names = ["JSON", "CoNLL"] as const;
    return html`<div class="grid">
      ${this.context.readonly ? nothing : this.#sources()}
      <span>Result</span>
      <div class="bar">
        ${names.map((format) => button("Copy", format, () => this.#copy(format)))}
        ${names.map((format) => button("Download", format, () => this.#download(format)))}
        <span class="hint" role="status">${this.notice}</span>
        ${this.#problem("result")}
      </div>
      ${this.#redaction()}
    </div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-files": Files;
  }
}
