import "./intake.ts";
import "./workbench.ts";

import { Task, TaskStatus } from "@lit/task";
import { css, html, nothing, type TemplateResult } from "lit";
import { query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";

import { define } from "../base/define.ts";
import { offerUndo } from "../base/history.ts";
import { encodeState, type State } from "../base/state.ts";
import { base } from "../base/theme.ts";
import { modelChoices } from "../models/catalogue.ts";
import { menuField, textField } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { problem } from "../parts/problem.ts";
import { View } from "../parts/view.ts";
import type { OwnFile } from "../train/own-corpus.ts";
import type { Intake } from "./intake.ts";
import type { Opened } from "./opening.ts";
import { patternsForm } from "./patterns-form.ts";
import type { Project } from "./project.ts";
import { readProject } from "./project-file.ts";
import { sample } from "./sample.ts";
import { type Shelf, shelfOf } from "./shelf.ts";
import { startProject } from "./start.ts";
import type { Workbench } from "./workbench.ts";

const styles = css`
  .start {
    max-width: 46em;
  }
  .choices {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 13em), 1fr));
    gap: 0.5em 0.75em;
  }
  .go {
    min-height: 2.5em;
    padding-inline: 1.5em;
    font-weight: 600;
  }
`;

const tasks = [
  { id: "spans", name: "Spans, such as names" },
  { id: "tokens", name: "Every token, as with parts of speech" },
];

/**
 * Labels the user's texts. State: `project`, the id of the open one; and for a new one text, types,
 * task, model and patterns. The projects themselves are on the shelf.
 */
@define("trellis-label")
export default class LabelView extends View {
  static override styles = [base, layout, styles];

  /** Whether what has been read has labels of its own. */
  @state() private isCorpus = false;
  @state() private isStarting = false;
  @state() private error: unknown;
  @query("trellis-intake") private intake!: Intake | null;
  @query("trellis-workbench") private workbench!: Workbench | null;

  #shelf!: Shelf;
  /** A page with a widget in it must keep its focus, until the reader opens a project. */
  #wantsFocus = false;

  readonly #session = new Task(this, {
    args: () => [this.state.project] as const,
    task: async ([id]) => (id === undefined ? undefined : this.#shelf.open(id)),
  });
  readonly #listed = new Task(this, {
    args: () => [this.state.project] as const,
    task: () => this.#shelf.list(),
  });

  override connectedCallback(): void {
    this.#shelf = shelfOf(this, this.store);
    this.#shelf.show = (project) => project !== this.state.project && this.#open(project);
    // Only in Trellis's own page is there nothing else that the keyboard could be meant for.
    this.#wantsFocus = this.store.name?.startsWith("page ") ?? false;
    super.connectedCallback();
  }

  protected override updated(): void {
    if (!this.#wantsFocus || !this.workbench) return;
    this.#wantsFocus = false;
    void this.workbench.takeFocus();
  }

  #open(project?: string): void {
    this.#wantsFocus = true;
    this.error = undefined;
    this.change({ project });
  }

  async #begin(make: () => Promise<Project | undefined>): Promise<void> {
    if (this.isStarting) return;
    this.isStarting = true;
    try {
      const project = await make();
      if (project) this.#open(project.id);
    } catch (error) {
      this.error = error;
    }
    this.isStarting = false;
  }

  #start(): Promise<void> {
    return this.#begin(async () => {
      const opened = await this.intake!.read();
      return opened && startProject(this.#shelf, this.state, opened);
    });
  }

  #import({ detail }: CustomEvent<OwnFile>): Promise<void> {
    return this.#begin(() => this.#shelf.add(readProject(detail.name, detail.bytes)));
  }

  #delete({ detail: project }: CustomEvent<Project>): void {
    const shelf = this.#shelf;
    const redo = () => {
      shelf.remove(project);
      shelf.show?.(undefined);
    };
    const undo = () => {
      shelf.restore(project);
      shelf.show?.(project.id);
    };
    redo();
    offerUndo(this, { name: `Deleted the project “${project.settings.name}”`, undo, redo });
  }

  #choices(): TemplateResult {
    const { types = "", task = "spans", model = "" } = this.state;
    const set = (key: string) => (value: string, destroys?: string) =>
      this.change({ [key]: value || undefined }, destroys);
    // The course's models are for comparing learners.
    const models = modelChoices(...(model ? [model] : [])).filter(
      ({ id }) => id === model || !id.startsWith("gmb-"),
    );
    const starters = [{ id: "", name: "No model" }, ...models];
    return html`<div class="choices">
        ${this.isCorpus ? nothing : textField(model ? "More types" : "Types", types, set("types"), "PERSON, PLACE, DATE")}
        ${this.isCorpus || model ? nothing : menuField("What gets a label", tasks, task, set("task"))}
        ${menuField("Start from", starters, model, set("model"))}
      </div>
      ${patternsForm(this.state.patterns ?? "", set("patterns"))}`;
  }

  #projects(): unknown {
    const listed = this.#listed.value ?? [];
    if (listed.length === 0) return nothing;
    return html`<section class="stack">
      <h2>Your projects</h2>
      <div class="bar">
        ${listed.map(({ id, name }) => html`<button @click=${() => this.#open(id)}>${name}</button>`)}
      </div>
    </section>`;
  }

  #startForm(): TemplateResult {
    const { project, text = "" } = this.state;
    const { error, status } = this.#session;
    const isLost = project !== undefined && status === TaskStatus.COMPLETE;
    const lost = "That project is not in this browser. Open its exported file, or start another.";
    const onOpened = ({ detail }: CustomEvent<Opened[]>) => {
      this.isCorpus = detail.some(({ task }) => task);
      this.error = undefined;
    };
    const trySample = () => {
      this.intake!.dropFiles();
      this.change(
        { ...sample, task: undefined, model: undefined, patterns: undefined },
        text.trim() ? "Put a sample in place of your texts" : undefined,
      );
    };
    return html`<div class="start stack loose">
      ${problem(status === TaskStatus.ERROR ? error : isLost && lost)} ${this.#projects()}
      <fieldset class="stack" aria-label="A new project" .inert=${this.readonly}>
        <h2>A new project</h2>
        <trellis-intake
          .text=${text}
          @trellis-text=${({ detail }: CustomEvent<string>) => this.change({ text: detail || undefined })}
          @trellis-opened=${onOpened}
          @trellis-project=${this.#import}
        ></trellis-intake>
        ${this.#choices()} ${problem(this.error)}
        <div class="bar">
          <button class="go primary" ?disabled=${this.readonly} @click=${this.#start}>
            Start labelling
          </button>
          <button class="quiet" ?hidden=${this.readonly} @click=${trySample}>
            Fill in a sample
          </button>
          ${this.isStarting ? html`<trellis-loading label="Opening"></trellis-loading>` : nothing}
        </div>
        <p class="hint">Your texts, your labels and the model stay in this browser.</p>
      </fieldset>
    </div>`;
  }

  #content(): unknown {
    const { value: session, status } = this.#session;
    const { project } = this.state;
    const isOpening = status === TaskStatus.PENDING || status === TaskStatus.INITIAL;
    if (project !== undefined && isOpening) {
      return html`<trellis-loading label="Opening the project"></trellis-loading>`;
    }
    if (!session || session.project.id !== project) return this.#startForm();
    const embed = ({ detail }: CustomEvent<State>) =>
      this.replace({ view: "embed", of: encodeState(detail), made: detail.model!, project });
    const workbench = html`<trellis-workbench
      .session=${session}
      .shelf=${this.#shelf}
      .store=${this.store}
      .readonly=${this.readonly}
      @trellis-close=${() => this.#open()}
      @trellis-delete=${this.#delete}
      @trellis-embed-model=${embed}
    ></trellis-workbench>`;
    return keyed(session, workbench);
  }

  override render(): TemplateResult {
    const onDrag = (event: DragEvent) => {
      if (this.readonly || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type !== "drop") return;
      const files = [...event.dataTransfer.files];
      void (this.workbench?.takeFiles(files) ?? this.intake?.take(files));
    };
    return html`<div @dragover=${onDrag} @drop=${onDrag}>${this.#content()}</div>`;
  }
}
