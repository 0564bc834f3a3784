import "./card.ts";
import "./intake.ts";

import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from "lit";
import { property, query, state } from "lit/decorators.js";

import { define } from "../base/define.ts";
import { tell } from "../base/events.ts";
import { offerUndo } from "../base/history.ts";
import { count } from "../base/numbers.ts";
import { noStore } from "../base/storage.ts";
import { base } from "../base/theme.ts";
import { manifest } from "../models/manifest.ts";
import { keepModel } from "../models/models.ts";
import { menuField } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { problem } from "../parts/problem.ts";
import { chartStyles } from "../train/charts.ts";
import type { Card, CardActions, CardContent } from "./card.ts";
import {
  downloadLabels,
  downloadModel,
  downloadProject,
  type LabelFormat,
  modelName,
  outputs,
  usualOutput,
} from "./exports.ts";
import type { Intake } from "./intake.ts";
import { fewestExamples } from "./learner.ts";
import { asLabels, cutTokens } from "./marks.ts";
import { addOpened } from "./opening.ts";
import {
  difference,
  disagreements,
  learningCurve,
  progressStyles,
  rivalMarks,
} from "./progress.ts";
import type { Item } from "./project.ts";
import type { Session } from "./session.ts";
import { type Act, projectSettings, settingsStyles, typeList } from "./settings-panel.ts";
import type { Shelf } from "./shelf.ts";

const styles = css`
  .split {
    grid-template-columns: minmax(0, 1fr) 19em;
  }
  @container (max-width: 50em) {
    .split {
      grid-template-columns: minmax(0, 1fr);
    }
  }
  .tally {
    flex: 1;
  }
  h2,
  .hint {
    overflow-wrap: anywhere;
  }
  section,
  details > .stack {
    gap: 0.5em;
  }
  details > .stack {
    margin-top: 0.5em;
  }
  .side > .card {
    background: var(--panel);
  }
  .score b {
    font-size: 1.4em;
  }
  .keys {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.2em 1em;
    margin: 0;
    font-size: 0.875em;
  }
  .keys dd {
    margin: 0;
  }
`;

/** A one-file export has no address that another page could load it from. */
const isOneFile = manifest?.files !== undefined;

const isProject = "That is a project of its own. Open it from Projects.";

const keys = [
  ["← →", "Move by a token. With Shift, select"],
  ["↑ ↓", "Move to the mark before, or after"],
  ["1 to 0", "Mark the selection, or change the mark at the cursor"],
  ["A letter", "Find a type by its name, or add one; then Enter"],
  ["Ctrl+Z", "Undo. With Shift, redo"],
];

/**
 * An open project. Fires `trellis-close` to go to the list of projects, `trellis-delete`, and
 * `trellis-embed-model` with the state that shows its model at work.
 */
@define("trellis-workbench")
export class Workbench extends LitElement {
  static override styles = [base, layout, chartStyles, progressStyles, settingsStyles, styles];

  @property({ attribute: false }) session!: Session;
  @property({ attribute: false }) shelf!: Shelf;
  @property({ attribute: false }) store = noStore;
  @property({ type: Boolean }) readonly = false;

  @state() private output?: LabelFormat;
  @state() private exporting?: { isBusy?: boolean; error?: unknown; notices?: string[] };
  @state() private addError: unknown;
  /** The folded panels that are open. The others are not drawn, since some are much work. */
  @state() private unfolded: readonly string[] = [];
  @query("trellis-example") private card!: Card | null;
  @query("trellis-intake") private intake!: Intake | null;
  #hadCard = false;

  readonly #redraw = () => this.requestUpdate();

  override connectedCallback(): void {
    super.connectedCallback();
    this.session.addEventListener("change", this.#redraw);
    this.store.addEventListener("change", this.#redraw);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.session.removeEventListener("change", this.#redraw);
    this.store.removeEventListener("change", this.#redraw);
  }

  /** Puts the keyboard on the example, or on what stands in its place. */
  async takeFocus(): Promise<void> {
    await this.updateComplete;
    await this.card?.updateComplete;
    (this.card ?? this.renderRoot.querySelector<HTMLElement>(".done"))?.focus();
  }

  protected override update(changes: PropertyValues): void {
    const hadFocus = this.renderRoot.querySelector("trellis-example:focus, .done:focus-within");
    super.update(changes);
    if (hadFocus && this.#hadCard !== Boolean(this.card)) void this.takeFocus();
    this.#hadCard = Boolean(this.card);
  }

  readonly #act: Act = (name, edit) => {
    const { session, shelf } = this;
    const { undo, redo } = session.undoably(edit);
    // What is undone must be seen, though another project may be open by then.
    const showing = (step: () => void) => () => {
      step();
      shelf.show?.(session.project.id);
    };
    offerUndo(this, { name, undo: showing(undo), redo: showing(redo) });
  };

  async takeFiles(files: readonly File[]): Promise<void> {
    this.unfolded = [...this.unfolded, "Add texts"];
    await this.updateComplete;
    this.intake!.scrollIntoView({ block: "nearest" });
    await this.intake!.take(files);
  }

  #visit(item?: Item): void {
    this.session.visit(item);
    void this.takeFocus();
  }

  #actions(item: Item): CardActions {
    const { session } = this;
    const { project, isVisiting } = session;
    const earlier = session.neighbour(-1);
    const canSkip = project.answer(item)?.status !== "skipped";
    return {
      edit: (name, marks, splits) =>
        this.#act(name, () => {
          project.addTypes(marks.map(({ type }) => type));
          session.edit(marks, splits);
        }),
      accept: () => this.#act("Accepted an example", () => session.accept()),
      skip: canSkip ? () => this.#act("Skipped an example", () => session.skip()) : undefined,
      back: earlier && (() => session.visit(earlier)),
      forward: isVisiting ? () => session.visit(session.neighbour(1)) : undefined,
    };
  }

  /** What the user is looking at, and what counts. */
  #standing(item: Item, { marks }: CardContent): string {
    const { project, learner, isWorking } = this.session;
    const { status, trial, awaitsGuess } = project.answer(item) ?? {};
    if (status === "accepted") return "You accepted this. A change counts at once.";
    if (item.example.marks) return `These labels came with ${item.source.name}, and count already.`;
    if (status === "skipped") return "You skipped this. It counts only if you accept it.";
    const drawn = trial ? " This one was drawn at random." : "";
    if (marks.some(({ isGuess }) => isGuess)) {
      return `Dashed marks are guesses. Nothing counts until you accept.${drawn}`;
    }
    const how =
      project.settings.task === "spans"
        ? "Select words, then choose their type"
        : "Choose a label for each token";
    if (!awaitsGuess)
      return `${marks.length > 0 ? "Nothing counts until you accept" : `The model finds nothing here. ${how}, or accept`}.${drawn}`;
    const isComing =
      isWorking &&
      (learner.guesser ?? project.settings.start ?? project.settings.patterns) !== undefined;
    return `${how}. ${isComing ? "A guess is on its way." : `Guesses start after ${fewestExamples} examples.`}`;
  }

  #rival(item: Item): unknown {
    const { audit, project } = this.session;
    const found =
      typeof audit === "object" && audit.found.find((each) => each.item.key === item.key);
    const marks = found && rivalMarks(project, found);
    if (!marks) return nothing;
    const take = () => {
      this.#act("Took the model’s labels", () => this.session.edit(asLabels(marks)));
      void this.takeFocus();
    };
    return html`<div class="bar">
      <span class="hint">${difference(project, item, marks)}</span>
      <button ?hidden=${this.readonly} @click=${take}>Take the model’s</button>
    </div>`;
  }

  #example(item: Item): TemplateResult {
    const { project } = this.session;
    const content: CardContent = {
      ...project.contentOf(item),
      key: item.key,
      text: item.example.text,
      types: project.typeNames,
      task: project.settings.task,
      unsplit: cutTokens(item.edges(), []),
      splits: project.answer(item)?.splits ?? [],
    };
    return html`<trellis-example
        .content=${content}
        .actions=${this.#actions(item)}
        .readonly=${this.readonly}
      ></trellis-example>
      <p class="hint standing">${this.#standing(item, content)}</p>
      ${this.#rival(item)}`;
  }

  #done(): TemplateResult {
    const { session } = this;
    const { skipped } = session;
    const last = session.neighbour(-1);
    const reopen = () =>
      this.#act("Brought back the skipped examples", () => session.reopenSkipped());
    return html`<div class="card stack done" tabindex="-1">
      <p>There is nothing left to label. Add more texts, or take the labels and the model away.</p>
      <div class="bar">
        <button ?hidden=${!last} @click=${() => this.#visit(last)}>Back</button>
        <button ?hidden=${skipped.length === 0 || this.readonly} @click=${reopen}>
          Bring back ${skipped.length.toLocaleString("en")} skipped
        </button>
      </div>
    </div>`;
  }

  #tally(): string {
    const { project, queue, skipped } = this.session;
    const labelled = project.labelled.length;
    const accepted = project.shown.filter((item) => project.answer(item)!.status === "accepted");
    const unchecked = labelled - accepted.length;
    const left = project.items.length - labelled - skipped.length - queue.repeats;
    return [
      `${labelled.toLocaleString("en")} labelled`,
      (left > 0 || unchecked === 0) && `${left.toLocaleString("en")} to go`,
      unchecked > 0 && `${unchecked.toLocaleString("en")} not checked here`,
      skipped.length > 0 && `${skipped.length.toLocaleString("en")} skipped`,
      queue.repeats > 0 && `${count(queue.repeats, "repeat")} left out`,
    ]
      .filter(Boolean)
      .join(" · ");
  }

  async #export(work: () => Promise<string[] | undefined>): Promise<void> {
    if (this.exporting?.isBusy) return;
    this.exporting = { isBusy: true };
    try {
      this.exporting = { notices: await work() };
    } catch (error) {
      this.exporting = { error };
    }
  }

  #saveProject(): void {
    downloadProject(this.session.project);
    this.shelf.noteExport(this.session.project);
  }

  #takeAway(): TemplateResult {
    const { project, learner } = this.session;
    const { isBusy, error, notices = [] } = this.exporting ?? {};
    const output = this.output ?? usualOutput(project);
    const formats = Object.entries(outputs).map(([id, { name }]) => ({ id, name }));
    const saveModel = async () => {
      await downloadModel(project, await learner.finalModel());
      return undefined;
    };
    const embed = async () => {
      const model = modelName(project);
      keepModel(this.store, model, await learner.finalModel());
      const { text } = (this.session.current ?? project.items[0]!).example;
      tell(this, "trellis-embed-model", { model, text });
      return undefined;
    };
    return html`<section class="card stack">
      <h3>Take it away</h3>
      <div class="bar">
        <button @click=${() => this.#export(saveModel)}>Download the model</button>
        <button ?hidden=${isOneFile} @click=${() => this.#export(embed)}>Embed it →</button>
      </div>
      ${menuField("Format of the labels", formats, output, (id) => (this.output = id as LabelFormat))}
      <div class="bar">
        <button @click=${() => this.#export(() => downloadLabels(project, output))}>
          Download the labels
        </button>
        <button @click=${this.#saveProject}>Export the project</button>
      </div>
      ${isBusy ? html`<trellis-loading label="Working on it"></trellis-loading>` : nothing}
      ${problem(error)} ${notices.map((notice) => html`<p class="hint">Note: ${notice}</p>`)}
    </section>`;
  }

  async #add(): Promise<void> {
    const intake = this.intake!;
    const opened = await intake.read();
    if (!opened) return;
    const added = count(
      opened.reduce((sum, file) => sum + file.examples.length, 0),
      "example",
    );
    try {
      this.#act(`Added ${added}`, () => addOpened(this.session.project, opened));
      this.addError = undefined;
      intake.clear();
      this.unfolded = this.unfolded.filter((name) => name !== "Add texts");
      await this.takeFocus();
    } catch (error) {
      this.addError = error;
    }
  }

  #folded(name: string, content: () => unknown): TemplateResult {
    const isOpen = this.unfolded.includes(name);
    const onToggle = ({ target }: Event) => {
      const others = this.unfolded.filter((other) => other !== name);
      this.unfolded = (target as HTMLDetailsElement).open ? [...others, name] : others;
    };
    return html`<details .open=${isOpen} @toggle=${onToggle}>
      <summary>${name}</summary>
      <fieldset class="stack" aria-label=${name} ?disabled=${this.readonly}>
        ${isOpen ? content() : nothing}
      </fieldset>
    </details>`;
  }

  #keeping(): unknown {
    const save = { label: "Export the project now", mend: () => this.#saveProject() };
    if (this.store.problem) return problem("Your latest answers are not being kept.", save);
    if (this.store.name !== undefined) return nothing;
    return html`<p class="hint">This page keeps nothing. Export the project before you leave.</p>`;
  }

  override render(): TemplateResult {
    const { session } = this;
    const { project, current, error, splitNote } = session;
    const keyList = () =>
      html`<dl class="keys">
        ${keys.map(
          ([key, use]) =>
            html`<dt>${key}</dt>
              <dd>${use}</dd>`,
        )}
      </dl>`;
    const adding = () =>
      html`<trellis-intake @trellis-project=${() => (this.addError = isProject)}></trellis-intake>
        ${problem(this.addError)}
        <div><button @click=${this.#add}>Add them</button></div>`;
    const settings = () =>
      html`${projectSettings(project, this.#act)}
        <div>
          <button @click=${() => tell(this, "trellis-delete", project)}>Delete the project</button>
        </div>`;
    return html`<div class="split" ?data-working=${session.isWorking}>
      <div class="stack">
        <header class="bar">
          <h2>${project.settings.name}</h2>
          <span class="hint tally">${this.#tally()}</span>
          <button class="quiet" @click=${() => tell(this, "trellis-close", project)}>
            Projects
          </button>
        </header>
        ${current ? this.#example(current) : this.#done()}
        <p class="hint" role="status" ?hidden=${!splitNote}>${splitNote}</p>
        ${problem(error, { label: "Try again", mend: () => session.refresh() })} ${this.#keeping()}
        ${this.#folded("More keys", keyList)}
        ${this.readonly ? nothing : this.#folded("Add texts", adding)}
        <section class="stack" ?hidden=${project.labelled.length < 2 * fewestExamples}>
          <h3>Labels that the model disagrees with</h3>
          ${disagreements(session, (item) => this.#visit(item))}
        </section>
      </div>
      <div class="stack side">
        <section class="card stack" ?hidden=${project.items.every(({ example }) => example.marks)}>
          <h3>Learning curve</h3>
          ${learningCurve(session)}
        </section>
        ${this.#takeAway()}
        ${this.#folded(project.settings.task === "spans" ? "Types" : "Labels", () => typeList(session, this.#act))}
        ${this.#folded("Project", settings)}
      </div>
    </div>`;
  }
}
