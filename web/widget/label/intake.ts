import { Task, TaskStatus } from "@lit/task";
import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";

import { renameOptions } from "../../api/engine.ts";
import { messageOf } from "../../api/source.ts";
import { define } from "../base/define.ts";
import { tell, valueOf } from "../base/events.ts";
import { chooseFiles } from "../base/files.ts";
import { count } from "../base/numbers.ts";
import { changed, type Changes, type State } from "../base/state.ts";
import { base } from "../base/theme.ts";
import { field, menuField, textField } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { shorten } from "../parts/marks.ts";
import { about, problem } from "../parts/problem.ts";
import { readingForm } from "../train/corpus-form.ts";
import { inFormWords } from "../train/fields.ts";
import { copyOf, namesOf, type OwnFile } from "../train/own-corpus.ts";
import { type Opened, openFiles, pastedFile } from "./opening.ts";
import { isProjectFile } from "./project-file.ts";

const styles = css`
  .drop {
    padding: 0.7em;
    border: 1px dashed var(--faint);
    border-radius: var(--radius);
  }
  .pairs {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 12em), 1fr));
    gap: 0.4em 0.6em;
    margin: 0.3em 0;
  }
  .hint,
  ol {
    overflow-wrap: anywhere;
  }
  ol {
    margin: 0;
    font-size: 0.9em;
  }
`;

const units = [
  { id: "", name: "As recognised" },
  { id: "lines", name: "A line" },
  { id: "sentences", name: "A sentence of prose" },
  { id: "rows", name: "A row of a table, or JSON" },
  { id: "corpus", name: "A labelled sentence" },
];

const largest = 100e6;

/** A text box grows slow with more characters than this, so a longer paste is held as a file is. */
const longestInBox = 10_000;

function inWords(error: unknown): string | undefined {
  const own = (key: string, isOff: boolean) =>
    key === "textColumn" ? "“Text column”" : `\`${key}${isOff ? ": false" : ""}\``;
  return error ? inFormWords(renameOptions(messageOf(error), own)) : undefined;
}

/**
 * Takes in texts, typed, pasted or from files, and shows how it read them. Fires `trellis-text`
 * with what is typed, `trellis-opened` with what was read, and `trellis-project` with a project's file.
 */
@define("trellis-intake")
export class Intake extends LitElement {
  static override styles = [base, layout, styles];

  @property() text = "";
  @state() private files: readonly OwnFile[] = [];
  /** How to read them: unit, text-column, and the reading keys of Train. */
  @state() private how: State = {};
  @state() private fileError: unknown;

  readonly #reading = new Task(this, {
    args: () => [this.files, this.text, this.how] as const,
    task: async ([files, text, how]) =>
      openFiles(files.length === 0 && text.trim() ? [pastedFile(text)] : files, how),
    onComplete: (opened) => tell(this, "trellis-opened", opened),
    onError: () => tell(this, "trellis-opened", []),
  });

  /** What it holds, once that is read. Nothing after a fault, which it shows itself. */
  async read(): Promise<Opened[] | undefined> {
    await this.updateComplete;
    const opened = await this.#reading.taskComplete.catch(() => undefined);
    if (opened?.length !== 0) return opened;
    this.fileError = "Paste some text, or choose a file.";
    return undefined;
  }

  dropFiles(): void {
    this.#hold([]);
  }

  clear(): void {
    this.dropFiles();
    this.#type("");
  }

  #type(text: string): void {
    this.text = text;
    this.fileError = undefined;
    tell(this, "trellis-text", text);
  }

  #hold(files: readonly OwnFile[]): void {
    this.files = files;
    this.how = {};
    this.fileError = undefined;
  }

  async take(chosen: readonly File[]): Promise<void> {
    if (chosen.length === 0) return;
    try {
      if (chosen.reduce((sum, { size }) => sum + size, 0) > largest) {
        throw new Error(`That is over ${largest / 1e6} MB. A part of it will do for labelling.`);
      }
      const files = await Promise.all(chosen.map(copyOf));
      const project = files.find(({ bytes }) => isProjectFile(bytes));
      if (project && files.length > 1)
        throw new Error(`${project.name} is a project. Open it alone.`);
      if (project) tell(this, "trellis-project", project);
      else this.#hold(files);
    } catch (error) {
      this.fileError = error;
    }
  }

  #onPaste(event: ClipboardEvent): void {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (pasted.length <= longestInBox) return;
    const { value, selectionStart, selectionEnd } = event.target as HTMLTextAreaElement;
    event.preventDefault();
    this.#hold([pastedFile(value.slice(0, selectionStart) + pasted + value.slice(selectionEnd))]);
  }

  #source(): TemplateResult {
    const choose = () => void chooseFiles().then((files) => this.take(files));
    const box = html`<textarea
      rows="6"
      dir="auto"
      spellcheck="false"
      placeholder="One example on each line"
      .value=${live(this.text)}
      @input=${(event: Event) => this.#type(valueOf(event))}
      @paste=${this.#onPaste}
    ></textarea>`;
    const isHolding = this.files.length > 0;
    const formats = "or drop it here: lines, a table, JSON Lines, a labelled corpus, or a project";
    return html`${isHolding ? nothing : field("Texts to label", box)}
      <div class="drop bar">
        <button @click=${choose}>Choose a file</button>
        <span class="hint">${isHolding ? namesOf(this.files) : formats}</span>
        <button class="quiet" ?hidden=${!isHolding} @click=${this.dropFiles}>Clear</button>
      </div>`;
  }

  #options(opened: readonly Opened[], error: unknown): TemplateResult {
    const { how } = this;
    const change = (changes: Changes) => (this.how = changed(this.how, changes));
    const set = (key: string) => (value: string) => change({ [key]: value || undefined });
    const column = ["Text column", how["text-column"] ?? "", set("text-column")] as const;
    const columns = (opened[0]?.columns ?? []).map((id) => ({ id, name: id }));
    const isNamed = about(error, "textColumn") !== undefined || column[1] !== "";
    const repair = about(error, "repairSpans") !== undefined && {
      label: "Repair the spans",
      mend: () => change({ "repair-spans": "on" }),
    };
    const columnField = () => {
      if (columns.length < 2) return isNamed ? textField(...column) : nothing;
      return menuField(column[0], [units[0]!, ...columns], column[1], column[2]);
    };
    const isCorpus = opened.some(({ unit }) => unit === "corpus");
    return html`${problem(inWords(error), repair)}
      <div class="pairs">
        ${menuField("An example is", units, how.unit ?? "", (unit) => change({ unit: unit || undefined, "text-column": undefined }))}
        ${columnField()}
      </div>
      ${isCorpus || error || "encoding" in how ? readingForm({ state: how, change, error }) : nothing}`;
  }

  #summary(opened: readonly Opened[]): unknown {
    const [first] = opened;
    if (!first) return nothing;
    const total = opened.reduce((sum, { examples }) => sum + examples.length, 0);
    const others = opened.length > 1 ? `, and ${count(opened.length - 1, "more file")}` : "";
    const notices = opened.flatMap((file) => file.notices).slice(0, 5);
    return html`<p class="hint" role="status">
        <b>${count(total, "example")}.</b> ${first.reading.replace(/^read /, "Read ")}${others}.
      </p>
      ${notices.map((notice) => html`<p class="hint">Note: ${inWords(notice)}</p>`)}
      <ol ?hidden=${this.files.length === 0} aria-label="The first examples">
        ${first.examples.slice(0, 3).map(({ text }) => html`<li><bdi>${shorten(text, 120)}</bdi></li>`)}
      </ol>`;
  }

  override render(): TemplateResult {
    const { value: opened = [], error, status } = this.#reading;
    const isEmpty = this.files.length === 0 && !this.text.trim();
    const isLoading =
      status === TaskStatus.PENDING && !isEmpty && (this.files.length > 0 || opened.length === 0);
    return html`<div class="stack">
      ${this.#source()} ${problem(this.fileError)}
      ${isLoading ? html`<trellis-loading label="Reading"></trellis-loading>` : this.#summary(opened)}
      ${isEmpty ? nothing : this.#options(opened, status === TaskStatus.ERROR ? error : undefined)}
    </div>`;
  }
}
