import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";

import { type ExerciseKind, makeExercise } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { valueOf } from "../base/events.ts";
import { download } from "../base/files.ts";
import { count } from "../base/numbers.ts";
import { noStore } from "../base/storage.ts";
import { base } from "../base/theme.ts";
import { field, menuField, tick } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { quote } from "../parts/marks.ts";
import { problem } from "../parts/problem.ts";
import { kinds } from "./kinds.ts";
import { moodleXml } from "./moodle.ts";
import { printableKey, printableSheets, type Sheet } from "./paper.ts";
import { type ClassList, readClassList } from "./seeds.ts";

const files = [
  { label: "Sheets to print", name: "sheets.html", type: "text/html", write: printableSheets },
  { label: "Key with working", name: "key.html", type: "text/html", write: printableKey },
  { label: "Moodle XML", name: "moodle.xml", type: "application/xml", write: moodleXml },
];

const storeKey = "exercise/class-list";

interface Kept {
  version: 1;
  text: string;
  column?: number;
}

function someOf(items: readonly string[]): string {
  const shown = items.length > 5 ? [...items.slice(0, 3), "…", items.at(-1)!] : items;
  return shown.map((item) => (item === "…" ? item : quote(item))).join(", ");
}

/** Turns a class list into sheets, a key and Moodle's questions. The list never enters a link. */
@define("trellis-class-list")
export class ClassListForm extends LitElement {
  static override styles = [
    base,
    layout,
    css`
      .stack {
        max-width: 44em;
        overflow-wrap: anywhere;
      }
      select {
        justify-self: start;
      }
    `,
  ];

  /** The exercise on show, which is the one to set until others are ticked. */
  @property() kind: ExerciseKind = "viterbi";
  @property({ attribute: false }) store = noStore;

  @state() private list: Kept = { version: 1, text: "" };
  @state() private ticked?: readonly ExerciseKind[];
  /** How far a file is, from 0 to 1. */
  @state() private progress?: number;
  @state() private outcome?: { news?: string; error?: unknown };

  override connectedCallback(): void {
    super.connectedCallback();
    void this.store.load<Kept>(storeKey).then((kept) => {
      if (kept && this.list.text === "") this.list = kept;
    });
  }

  get #kinds(): ExerciseKind[] {
    return kinds.map(({ id }) => id).filter((id) => (this.ticked ?? [this.kind]).includes(id));
  }

  #setList(text: string, column?: number): void {
    [this.list, this.outcome] = [{ version: 1, text, column }, undefined];
    if (text === "") this.store.remove(storeKey);
    else this.store.save(storeKey, "Your class list", this.list);
  }

  async #save({ students }: ClassList, file: (typeof files)[number]): Promise<void> {
    if (this.progress !== undefined) return;
    const wanted = this.#kinds;
    const sheets: Sheet[] = [];
    const [seen, repeated] = [new Set<string>(), new Set<string>()];
    try {
      for (const [at, student] of students.entries()) {
        this.progress = at / students.length;
        const made = await Promise.all(wanted.map((kind) => makeExercise(kind, student.seed)));
        if (seen.has(made[0]!.seed)) repeated.add(student.seed);
        seen.add(made[0]!.seed);
        sheets.push(...made.map((exercise) => ({ ...student, exercise })));
      }
      const name = `${wanted.length === 1 ? wanted[0]! : "exercises"}-${file.name}`;
      download(name, file.write(sheets), file.type);
      const twice = `These seeds repeat earlier ones, and so do their variants: ${someOf([...repeated])}.`;
      const news = `Saved ${name}, with ${count(sheets.length, "exercise")}.`;
      this.outcome = { news: repeated.size > 0 ? `${news} ${twice}` : news };
    } catch (error) {
      this.outcome = { error };
    } finally {
      this.progress = undefined;
    }
  }

  #reading({ students, columns, column, skipped }: ClassList): unknown {
    if (students.length === 0) return nothing;
    const choices = columns.map((name, at) => ({ id: String(at), name }));
    const choose = (id: string) => this.#setList(this.list.text, Number(id));
    return html`${columns.length > 0 ? menuField("Column of seeds", choices, String(column), choose) : nothing}
      <p class="hint reading">
        ${count(students.length, "seed")}: ${someOf(students.map(({ seed }) => seed))}.
        ${skipped.length > 0 ? `Left out, as headings or rows with no seed: ${someOf(skipped)}.` : ""}
      </p>`;
  }

  override render(): TemplateResult {
    const list = readClassList(this.list.text, this.list.column);
    const wanted = this.#kinds;
    const toggle = (id: ExerciseKind) => (isOn: boolean) =>
      (this.ticked = isOn ? [...wanted, id] : wanted.filter((other) => other !== id));
    const isReady = list.students.length > 0 && wanted.length > 0 && !list.problem;
    const button = (file: (typeof files)[number]) =>
      html`<button ?disabled=${!isReady} @click=${() => this.#save(list, file)}>
        ${file.label}
      </button>`;
    return html`<div class="stack">
      ${field(
        "Seeds, such as student numbers: one to a line, or pasted from a spreadsheet",
        html`<textarea
          rows="5"
          spellcheck="false"
          .value=${this.list.text}
          @input=${(event: Event) => this.#setList(valueOf(event), this.list.column)}
        ></textarea>`,
      )}
      ${this.#reading(list)} ${problem(list.problem)}
      <fieldset>
        <legend>Exercises for each seed</legend>
        <div class="bar">
          ${kinds.map(({ id, name }) => tick(name, wanted.includes(id), toggle(id)))}
        </div>
      </fieldset>
      <div class="bar">
        ${files.map(button)}
        <progress
          aria-label="Making the file"
          ?hidden=${this.progress === undefined}
          value=${this.progress ?? 0}
        ></progress>
      </div>
      <p class="hint" role="status">${this.outcome?.news}</p>
      ${problem(this.outcome?.error)}
    </div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-class-list": ClassListForm;
  }
}
