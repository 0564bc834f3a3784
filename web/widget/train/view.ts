import "../parts/loading.ts";
import "./mistakes.ts";
import "./report-form.ts";
import "./token-features.ts";

import { Task, TaskStatus } from "@lit/task";
import { css, html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";

import { define } from "../base/define.ts";
import { chooseFiles, download } from "../base/files.ts";
import { offerUndo } from "../base/history.ts";
import { count } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import { hasCourseCorpus } from "../models/course.ts";
import { modelFile } from "../models/models.ts";
import { downloadForReaders } from "../models/publishing.ts";
import { layout } from "../parts/layout.ts";
import { problem } from "../parts/problem.ts";
import { View } from "../parts/view.ts";
import { chartStyles, curves, statistics } from "./charts.ts";
import { heldOutProblem, readChosenCorpus, type Reading } from "./corpora.ts";
import { corpusForm } from "./corpus-form.ts";
import { inFormWords, readingKeys } from "./fields.ts";
import { isAboutTemplate, modelForm } from "./model-form.ts";
import { namesOf } from "./own-corpus.ts";
import {
  chosenTemplate,
  describeRecipe,
  lecture,
  recipeProblem,
  settingsOf,
  templateOf,
  tickedFeatures,
  usesLbfgs,
} from "./recipe.ts";
import { scoreboard, scoreboardStyles } from "./scoreboard.ts";
import { type Run, type Workshop, workshopOf } from "./workshop.ts";

const styles = css`
  .split {
    --side: 18em;
  }
  .form {
    gap: 0.5em;
  }
  .form .card {
    gap: 0.5em;
    padding: 0.7em 0.85em;
    background: var(--panel);
  }
  .pairs {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 0.4em 0.6em;
    margin: 0.3em 0;
  }
  .segmented {
    font-size: 0.85em;
  }
  .ticks {
    gap: 0;
    margin: 0;
  }
  .ticks label {
    font-size: 0.85em;
  }
  .drop {
    padding: 0.7em;
    border: 1px dashed var(--faint);
    border-radius: var(--radius);
    overflow-wrap: anywhere;
    text-align: center;
  }
  .reading {
    overflow-wrap: anywhere;
  }
  .drop span {
    display: block;
  }
  .form .error {
    font-size: 0.9em;
  }
  .go[aria-disabled="true"] {
    cursor: default;
    opacity: 0.45;
  }
  .go {
    min-height: 2.5em;
    font-weight: 600;
  }
  header {
    justify-content: space-between;
  }
  section {
    gap: 0.5em;
  }
  trellis-token-features,
  trellis-report-form {
    margin-top: 0.5em;
  }
  progress {
    flex: 1;
  }
`;

function notices(list: readonly string[]): TemplateResult[] {
  return list.map((notice) => html`<p class="hint">Note: ${inFormWords(notice)}</p>`);
}

/**
 * Trains and tests models. State: corpus, file, features, and the keys of `fields`. The runs and the
 * user's files are in the workshop.
 */
@define("trellis-train")
export default class TrainView extends View {
  static override styles = [base, layout, chartStyles, scoreboardStyles, styles];

  /** Why the files last chosen were not taken. */
  @state() private fileError: unknown;
  /** The id of a file that is known to have changed on disk. */
  @state() private staleFile?: string;
  @state() private downloadError?: { run: Run; error: unknown };
  @state() private showsFeatures = false;

  #workshop!: Workshop;
  readonly #redraw = () => this.requestUpdate();

  readonly #files = new Task(this, {
    args: () => [this.state.file] as const,
    task: ([id]) => this.#workshop.ownCorpora.get(id),
  });
  readonly #reading = new Task(this, {
    args: () => ["corpus", "file", ...readingKeys].map((key) => this.state[key]),
    task: async () => {
      const { state } = this;
      const { ownCorpora } = this.#workshop;
      const lacksFile = state.corpus === "own" && !(await ownCorpora.get(state.file));
      return lacksFile ? undefined : readChosenCorpus(state, ownCorpora);
    },
  });
  readonly #template = new Task(this, {
    args: () => [tickedFeatures(this.state).join()],
    task: () => templateOf(tickedFeatures(this.state)),
  });
  readonly #chosenTemplate = new Task(this, {
    args: () => [this.state.template, this.state.features],
    task: () => chosenTemplate(this.state),
  });

  override connectedCallback(): void {
    this.#workshop = workshopOf(this, this.store);
    this.#workshop.addEventListener("change", this.#redraw);
    super.connectedCallback();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#workshop.removeEventListener("change", this.#redraw);
  }

  /** An error of training is about the settings that it had. */
  readonly #edit: View["change"] = (changes, destroys) => {
    this.fileError = undefined;
    this.#workshop.update({
      error: undefined,
      ...("corpus" in changes && { selected: undefined }),
    });
    this.change(changes, destroys);
  };

  /** How the last file was read says nothing about the next, unless it is the same one again. */
  async #take(files: readonly File[]): Promise<void> {
    if (files.length === 0) return;
    const before = this.#files.value?.[0]?.name;
    try {
      const file = await this.#workshop.ownCorpora.add(files, this.state.file);
      const kept: string[] = files.some(({ name }) => name === before)
        ? ["label-column", "word-column"]
        : [];
      const reset = [...readingKeys, "held-out"].filter((key) => !kept.includes(key));
      this.#edit(
        { ...Object.fromEntries(reset.map((key) => [key, undefined])), corpus: "own", file },
        before && `Replaced ${before}`,
      );
    } catch (error) {
      this.fileError = error;
    }
  }

  async #train(event: MouseEvent): Promise<void> {
    const { state } = this;
    // The second click of a double click may come after a quick run has ended.
    if (event.detail > 1) return;
    void this.#workshop.start([{ state }]);
    if (await this.#workshop.ownCorpora.hasChangedOnDisk(state.file)) this.staleFile = state.file;
  }

  async #remove(run: Run): Promise<void> {
    const workshop = this.#workshop;
    const undo = await workshop.remove(run);
    offerUndo(this, {
      name: `Removed run ${run.number}`,
      undo,
      redo: () => void workshop.remove(run),
    });
    this.#focusTrain();
  }

  /** For a button that goes away when it is pressed. */
  #focusTrain(): void {
    this.renderRoot.querySelector<HTMLElement>(".go")!.focus({ preventScroll: true });
  }

  #buttons(): TemplateResult {
    const workshop = this.#workshop;
    const { active, error } = workshop;
    const { value: reading, status } = this.#reading;
    const canStart =
      status === TaskStatus.PENDING ||
      (status === TaskStatus.COMPLETE && reading && !heldOutProblem(this.state, reading));
    const stop = () => {
      workshop.stop();
      this.#focusTrain();
    };
    // Stop has a place of its own, where no second click on Train can land.
    return html`${isAboutTemplate(error) ? nothing : problem(inFormWords(error))}
      <button
        class="go primary"
        ?disabled=${!canStart || recipeProblem(this.state) !== undefined}
        aria-disabled=${active ? "true" : nothing}
        @click=${this.#train}
      >
        Train
      </button>
      <button ?hidden=${!active} @click=${stop}>Stop</button>
      <button
        class="quiet hint"
        ?hidden=${!hasCourseCorpus || this.readonly}
        @click=${() => workshop.start(lecture)}
      >
        Repeat a lecture’s table of local models
      </button>`;
  }

  #corpus(): unknown {
    const { value, status } = this.#reading;
    if (status === TaskStatus.PENDING) {
      return html`<trellis-loading label="Reading the corpus"></trellis-loading>`;
    }
    if (status !== TaskStatus.COMPLETE) {
      return html`<p class="hint">What the corpus holds will show here, once it can be read.</p>`;
    }
    if (!value) {
      const lost = this.state.file && "The file that was chosen here is not in this browser.";
      return html`<p class="hint">${lost} Choose a labelled file, to see what it holds.</p>`;
    }
    const { labels, reading } = value.stats;
    return html`<div class="stack">
      <p class="hint reading">${reading.replace(/^read /, "Read ")}.</p>
      ${notices(value.stats.notices)}
      <details .open=${!this.#workshop.active && !this.#workshop.selected}>
        <summary>Its ${count(labels.length, "label")}</summary>
        ${statistics(value.stats)}
      </details>
      ${settingsOf(this.state).features ? this.#tokenFeatures(value) : nothing}
    </div>`;
  }

  #tokenFeatures(reading: Reading): TemplateResult {
    const { selected } = this.#workshop;
    const onToggle = ({ target }: Event) =>
      (this.showsFeatures = (target as HTMLDetailsElement).open);
    const features = html`<trellis-token-features
      .reading=${reading}
      .template=${this.#chosenTemplate.value}
      .run=${selected?.corpus.name === reading.name ? selected : undefined}
    ></trellis-token-features>`;
    return html`<details .open=${this.showsFeatures} @toggle=${onToggle}>
      <summary>The features of any token</summary>
      ${this.showsFeatures ? features : nothing}
    </details>`;
  }

  #progress({ job, progress }: NonNullable<Workshop["active"]>): TemplateResult {
    const place = lecture.indexOf(job) + 1;
    const hasSpans =
      place > 0 ? job.state.corpus === "gmb-ner" : this.#reading.value?.stats.scheme !== "none";
    return html`<header class="bar">
        <h2>
          Training${place > 0 ? ` ${place} of ${lecture.length}` : ""}:
          ${describeRecipe(job.state).name}
        </h2>
        <progress
          aria-label="Training"
          value=${usesLbfgs(job.state) ? nothing : progress.fraction}
        ></progress>
      </header>
      ${curves(progress.passes, progress.epochs, hasSpans)}`;
  }

  #run(run: Run): TemplateResult {
    const { number, name, model, stopped, passes, evaluation, constraints } = run;
    const saving = (save: () => Promise<void>) => () =>
      save().catch((error: unknown) => (this.downloadError = { run, error }));
    const saveWhole = async () =>
      download(`${model}-whole.trellis`, await modelFile(model), "application/octet-stream");
    const text = run.heldOut.at(-1)!.words.join(" ");
    const use = () => this.replace({ model, text, ...(!constraints && { constraints: "off" }) });
    const load = () =>
      this.replace({ view: "train", ...run.state }, `Took the settings of run ${number}`);
    return html`<header class="bar">
        <h2>Run ${number}: ${name}${stopped && `, ${stopped}`}</h2>
        <div class="bar">
          <button @click=${saving(() => downloadForReaders(model))}>Download</button>
          <button ?hidden=${this.readonly} @click=${use}>Use it now →</button>
        </div>
      </header>
      ${problem(this.downloadError?.run === run && this.downloadError.error)}
      ${passes.length > 1 ? curves(passes, passes.length, evaluation.f1 !== undefined) : nothing}
      ${notices(run.notices)}
      <details>
        <summary>More for this run</summary>
        <p class="hint">
          “Download” gives a compressed model, to pass on. It has the corpus’s labels and the name
          of its file, but none of its text. The whole model is for yourself: it names its features,
          and so spells out words of the corpus.
        </p>
        <div class="bar">
          <button @click=${saving(saveWhole)}>Save the whole model</button>
          <button ?hidden=${this.readonly} @click=${load}>Take its settings</button>
          <button @click=${() => this.#remove(run)}>Remove it</button>
        </div>
      </details>`;
  }

  #results(): TemplateResult {
    const { runs, selected, active } = this.#workshop;
    const section = (title: string, content: TemplateResult) =>
      html`<section class="stack">
        <h2>${title}</h2>
        ${content}
      </section>`;
    const mistakes = (run: Run) =>
      section(
        `Mistakes of run ${run.number}`,
        html`<trellis-mistakes .run=${run}></trellis-mistakes>`,
      );
    const ending = selected?.stopped ? `was ${selected.stopped}` : "is done";
    const outcome = active ? "Training." : selected && `Run ${selected.number} ${ending}.`;
    return html`${this.#corpus()}
      <section class="stack" ?hidden=${!active && !selected}>
        ${active ? this.#progress(active) : selected && this.#run(selected)}
      </section>
      ${runs.length > 0 ? section("Scores", scoreboard(this.#workshop)) : nothing}
      ${selected && !active ? mistakes(selected) : nothing}
      <details ?hidden=${runs.length === 0}>
        <summary>A report to hand in</summary>
        <trellis-report-form .runs=${runs} .store=${this.store}></trellis-report-form>
      </details>
      <span class="hidden" role="status">${outcome}</span>`;
  }

  override render(): TemplateResult {
    const { state } = this;
    const form = { state, change: this.#edit };
    const onDrag = (event: DragEvent) => {
      if (this.readonly || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") void this.#take([...event.dataTransfer.files]);
    };
    const { value: reading, error, status } = this.#reading;
    const data = corpusForm({
      ...form,
      fileNames: this.#files.value && namesOf(this.#files.value),
      hasChangedOnDisk: state.file !== undefined && this.staleFile === state.file,
      chooseFiles: () => void chooseFiles().then((files) => this.#take(files)),
      reading: status === TaskStatus.COMPLETE ? reading : undefined,
      error: this.fileError ?? (status === TaskStatus.ERROR ? error : undefined),
    });
    return html`<div class="split" @dragover=${onDrag} @drop=${onDrag}>
      <div class="stack form">
        <fieldset class="card stack" aria-label="Data" ?disabled=${this.readonly}>${data}</fieldset>
        <fieldset class="card stack" aria-label="Learner" ?disabled=${this.readonly}>
          ${modelForm(form, this.#template.value ?? "", this.#workshop.error)}
        </fieldset>
        ${this.#buttons()}
      </div>
      <div class="stack loose">${this.#results()}</div>
    </div>`;
  }
}
