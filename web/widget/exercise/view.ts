import "./teacher.ts";

import { initialState, Task, TaskStatus } from "@lit/task";
import { css, html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";

import {
  type Exercise,
  type ExerciseKind,
  makeExercise,
  markExercise,
  type Marking,
} from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { announce } from "../base/events.ts";
import { offerUndo } from "../base/history.ts";
import { count } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import { menuField, textField } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { quote } from "../parts/marks.ts";
import { problem } from "../parts/problem.ts";
import { pending, View } from "../parts/view.ts";
import { type Attempt, attemptsOf, entriesOf, type Typed } from "./attempts.ts";
import { kindOf, kinds } from "./kinds.ts";
import { hasDecimals, linkOf } from "./paper.ts";
import { askedTables, givenTables, tableStyles } from "./tables.ts";

const styles = css`
  .choice {
    align-items: end;
  }
  .choice input {
    width: 15em;
  }
  .result {
    font-weight: 600;
  }
  .key ol {
    margin: 0;
    padding-inline-start: 1.8em;
    font-size: 0.9em;
    font-variant-numeric: tabular-nums;
  }
  .key li + li {
    margin-top: 0.2em;
  }
  .teacher {
    padding-top: 0.75em;
    border-top: 1px solid var(--line);
  }
  .teacher > .stack {
    margin-top: 0.75em;
  }
  @media print {
    .actions,
    .teacher {
      display: none;
    }
  }
`;

/** A variant, and the student's work on it. */
interface Desk {
  kind: ExerciseKind;
  seed: string;
  exercise: Exercise;
  attempt: Attempt;
  /** Of `attempt.checked`. */
  marking?: Marking;
}

function mark({ kind, seed, exercise }: Desk, typed: Typed): Promise<Marking> {
  return markExercise(kind, seed, entriesOf(exercise, typed));
}

function summary({ score, outOf, marks }: Marking): string {
  const amount = (wanted: string) =>
    Object.values(marks).filter(({ verdict }) => verdict === wanted).length;
  const [follows, empty] = [amount("follows"), amount("empty")];
  return [
    `${score} of ${outOf}.`,
    score === outOf && "All right.",
    follows > 0 && `That includes ${count(follows, "point")} for going on rightly from a slip.`,
    empty > 0 && `${count(empty, "blank")} ${empty === 1 ? "is" : "are"} empty.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** An exercise to work on paper and check here. State: exercise, seed, key and own-seed. */
@define("trellis-exercise")
export default class ExerciseView extends View {
  static override styles = [base, layout, tableStyles, styles];

  @state() private showsKey = false;
  @state() private checkError: unknown;

  readonly #desk = new Task(this, {
    args: () => [kindOf(this.state.exercise), this.state.seed ?? ""] as const,
    task: async ([kind, seed]): Promise<Desk | typeof initialState> => {
      if (!kind) return initialState;
      const exercise = await makeExercise(kind, seed);
      const attempt = await attemptsOf(this, this.store).load(kind, exercise);
      const desk = { kind, seed, exercise, attempt };
      return { ...desk, marking: attempt.checked && (await mark(desk, attempt.checked)) };
    },
    onComplete: () => ([this.showsKey, this.checkError] = [false, undefined]),
  });

  get #hasKey(): boolean {
    return this.state.key !== "off";
  }

  #keep(desk: Desk, changes: Partial<Attempt>): void {
    desk.attempt = { ...desk.attempt, ...changes };
    attemptsOf(this, this.store).save(desk.kind, desk.exercise, desk.attempt);
    this.requestUpdate();
  }

  async #check(desk: Desk): Promise<void> {
    const { typed } = desk.attempt;
    const { kind, seed } = desk;
    try {
      desk.marking = await mark(desk, typed);
      this.checkError = undefined;
    } catch (error) {
      this.checkError = error;
      return;
    }
    this.#keep(desk, { checked: typed, checks: desk.attempt.checks + 1 });
    const { checks, sawKey } = desk.attempt;
    const report = { exercise: kind, seed, entries: typed, checks, sawKey, ...desk.marking };
    announce(this, "trellis-score", structuredClone(report));
  }

  #clear(desk: Desk): void {
    const { typed, checked } = desk.attempt;
    const { marking } = desk;
    const redo = () => this.#keep(desk, { typed: {}, checked: undefined });
    const undo = () => this.#keep(Object.assign(desk, { marking }), { typed, checked });
    redo();
    offerUndo(this, { name: "Cleared your entries", undo, redo });
  }

  #choice(kind?: ExerciseKind): TemplateResult {
    const { seed = "", exercise = "" } = this.state;
    // A page that names no seed leaves it to the reader, who may need to mend it.
    const isSeedFixed = this.readonly && seed !== "" && this.state["own-seed"] !== "on";
    const setSeed = (text: string) =>
      this.change({ seed: text.trim() || undefined, ...(this.readonly && { "own-seed": "on" }) });
    const another = () => setSeed(String(1000 + Math.floor(Math.random() * 9000)));
    const choices = kind ? kinds : [{ id: "", name: "Choose one" }, ...kinds];
    const names = kinds.map(({ id }) => id).join(", ");
    return html`<div class="bar choice">
        <div ?hidden=${this.readonly}>
          ${menuField("Exercise", choices, kind ?? "", (id) => this.change({ exercise: id }))}
        </div>
        <fieldset ?disabled=${isSeedFixed}>
          ${textField("Seed, which makes your variant", seed, setSeed, "your student number")}
        </fieldset>
        <button ?hidden=${this.readonly} @click=${another}>Another variant</button>
      </div>
      <p ?hidden=${this.#hasKey || seed !== ""}>
        <b>Type your seed first, and press Enter.</b> Until then, this is not your own variant.
      </p>
      ${problem(!kind && `There is no exercise ${quote(exercise)}. There are ${names}.`)}`;
  }

  #key({ blanks, point }: Exercise): TemplateResult {
    return html`<section class="card stack key">
      <h3>The key</h3>
      <ol>
        ${blanks.map(
          (blank) =>
            html`<li>${blank.name}: ${blank.working}${linkOf(blank)} <b>${blank.answer}</b></li>`,
        )}
      </ol>
      <p class="prose">${point}</p>
    </section>`;
  }

  #sheet(desk: Desk): TemplateResult {
    const { exercise, attempt } = desk;
    const { typed, checked } = attempt;
    const marking = checked && desk.marking;
    const isAsChecked = (id: string) => (typed[id] ?? "") === (checked?.[id] ?? "");
    const isCurrent = exercise.blanks.every(({ id }) => isAsChecked(id));
    const marks = Object.fromEntries(
      Object.entries(marking?.marks ?? {}).filter(([id]) => isAsChecked(id)),
    );
    const type = (id: string, text: string) =>
      this.#keep(desk, { typed: { ...desk.attempt.typed, [id]: text } });
    // A form would need the page's policy, or a frame's sandbox, to allow forms.
    const onKey = ({ key, target }: KeyboardEvent) => {
      if (key === "Enter" && target instanceof HTMLInputElement) void this.#check(desk);
    };
    const toggleKey = () => {
      this.showsKey = !this.showsKey;
      this.#keep(desk, { sawKey: true });
    };
    const showsKey = this.showsKey && this.#hasKey;
    const isSolved = marking && isCurrent && marking.score === marking.outOf;
    return html`<h2>${exercise.title}</h2>
      ${exercise.task.map((paragraph) => html`<p class="prose">${paragraph}</p>`)}
      ${givenTables(exercise)}
      <p class="hint" ?hidden=${!hasDecimals(exercise)}>
        Write a fraction, a percentage, or a decimal with at least two significant digits.
      </p>
      <div @keydown=${onKey}>${askedTables({ exercise, typed, marks, type })}</div>
      <div class="bar actions">
        <button class="primary" @click=${() => this.#check(desk)}>Check</button>
        <button ?hidden=${!this.#hasKey} aria-expanded=${showsKey} @click=${toggleKey}>
          ${showsKey ? "Hide the key" : "Show the key"}
        </button>
        <button class="quiet" @click=${() => this.#clear(desk)}>Clear</button>
        <span class="result" role="status">
          ${marking && (isCurrent ? summary(marking) : "Changed since you checked.")}
        </span>
      </div>
      ${problem(this.checkError)}
      ${showsKey ? this.#key(exercise) : isSolved ? html`<p class="prose">${exercise.point}</p>` : nothing}`;
  }

  #forTeachers(kind: ExerciseKind): TemplateResult {
    const hideKey = () => this.change({ key: "off" }, "Hid the key, for homework");
    return html`<details class="teacher">
      <summary>For teachers: sheets, a key and Moodle questions for a class</summary>
      <div class="stack">
        <p class="prose">
          <b>A static page cannot keep an answer from a determined student.</b> The key is worked
          out in the browser, so anyone can get it for any seed. For marks that count, use paper or
          Moodle.
        </p>
        <trellis-class-list .kind=${kind} .store=${this.store}></trellis-class-list>
        <p class="prose hint">
          To set this page as homework, take away the key and this section, and then share its
          address. With the seed left empty, students type their own.
          <button @click=${hideKey}>Take away the key</button>
        </p>
      </div>
    </details>`;
  }

  override render(): TemplateResult {
    const kind = kindOf(this.state.exercise);
    const { value: desk, error, status } = this.#desk;
    const hasFailed = status === TaskStatus.ERROR;
    // The last variant stays until the next is ready, so that the page does not jump.
    const sheet = desk && !hasFailed ? this.#sheet(desk) : pending(hasFailed);
    return html`<div class="stack">
      ${this.#choice(kind)}
      ${problem(hasFailed && error, { label: "Try again", mend: () => void this.#desk.run() })}
      <div class="stack">${kind ? sheet : nothing}</div>
      ${kind && this.#hasKey && !this.readonly ? this.#forTeachers(kind) : nothing}
    </div>`;
  }
}
