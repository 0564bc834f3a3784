import "../parts/loading.ts";
import "./mistakes.ts";

import { Task, TaskStatus } from "@lit/task";
import { css, html, nothing, type TemplateResult } from "lit";

import { readCorpus } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { download } from "../base/files.ts";
import { count, fileSize } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import { hasCourseCorpus } from "../models/course.ts";
import { layout } from "../parts/layout.ts";
import { problem } from "../parts/problem.ts";
import { chosen, View } from "../parts/view.ts";
import { chartStyles, curves, statistics } from "./charts.ts";
import { corpora, loadDataset, readingKeys } from "./corpora.ts";
import { corpusForm, type Form, modelForm, takeFile } from "./forms.ts";
import { describeRecipe, lecture, templateOf, tickedFeatures, usesLbfgs } from "./recipe.ts";
import { scoreboard, scoreboardStyles } from "./scoreboard.ts";
import { type Job, modelNameOf, type Run, workshop } from "./workshop.ts";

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
  .drop span {
    display: block;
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
  progress {
    flex: 1;
  }
`;

function notices(list: readonly string[]): TemplateResult[] {
  return list.map((notice) => html`<p class="hint">Note: ${notice}</p>`);
}

/**
 * Trains and tests models. State: corpus, held-out, kind, encoder, features, template, optimizer, passes, l2,
 * balanced, constraints, and how to read the user's file. The runs are in the workshop.
 */
@define("trellis-train")
export default class TrainView extends View {
  static override styles = [base, layout, chartStyles, scoreboardStyles, styles];

  readonly #dataset = new Task(this, {
    args: () => [
      chosen(corpora, this.state.corpus),
      workshop.file,
      ...["held-out", ...readingKeys].map((key) => this.state[key]),
    ],
    task: () => (this.#lacksFile ? undefined : loadDataset(this.state, workshop.file)),
  });
  readonly #template = new Task(this, {
    args: () => [tickedFeatures(this.state).join()],
    task: () => templateOf(tickedFeatures(this.state)),
  });

  /** The job that was under way at the workshop's last change. */
  #followed?: Job;

  /** The forms show each of the lecture's settings while it is being trained. */
  readonly #onWorkshop = () => {
    const job = workshop.active?.job;
    if (job && job !== this.#followed && lecture.includes(job)) {
      this.replace({ view: "train", ...job.state });
    }
    this.#followed = job;
    this.requestUpdate();
  };

  override connectedCallback(): void {
    super.connectedCallback();
    workshop.addEventListener("change", this.#onWorkshop);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    workshop.removeEventListener("change", this.#onWorkshop);
  }

  get #lacksFile(): boolean {
    return this.state.corpus === "own" && !workshop.file;
  }

  async #use(run: Run): Promise<void> {
    const { dataset, constraints } = run;
    const { sentences } = await readCorpus({ ...dataset.source, slice: [-1] });
    const text = sentences[0]!.words.join(" ");
    this.replace({ model: modelNameOf(run), text, ...(!constraints && { constraints: "off" }) });
  }

  #buttons(): TemplateResult {
    const { active } = workshop;
    const canStart = !this.#lacksFile && this.#dataset.error === undefined;
    const go = () => (active ? workshop.stop() : workshop.start([{ state: this.state }]));
    return html`<button
        class="go ${active ? "" : "primary"}"
        ?disabled=${!active && !canStart}
        @click=${go}
      >
        ${active ? "Stop" : "Train"}
      </button>
      <button
        class="quiet hint"
        ?hidden=${!hasCourseCorpus || this.readonly}
        ?disabled=${active !== undefined}
        @click=${() => workshop.start(lecture)}
      >
        Repeat a lecture’s table of local models
      </button>`;
  }

  #corpus(): unknown {
    if (this.#lacksFile)
      return html`<p class="hint">Choose a labelled file, to see what it holds.</p>`;
    const { value, error, status } = this.#dataset;
    if (status === TaskStatus.PENDING)
      return html`<trellis-loading label="Reading the corpus"></trellis-loading>`;
    if (error !== undefined || !value) return problem(error);
    const { sentences, tokens, labels } = value.stats;
    const size = [
      count(sentences, "sentence"),
      count(tokens, "token"),
      count(labels.length, "label"),
    ];
    return html`<details .open=${!workshop.active && !workshop.selected}>
      <summary>${value.name} · ${size.join(", ")}</summary>
      ${notices(value.stats.notices)} ${statistics(value.stats)}
    </details>`;
  }

  #training(): unknown {
    const { active, selected } = workshop;
    if (active) {
      const { fraction, passes, epochs } = active.progress;
      const { state } = active.job;
      const place = lecture.indexOf(active.job) + 1;
      const hasSpans = this.#dataset.value?.stats.scheme !== "none";
      return html`<header class="bar">
          <h2>
            Training${place > 0 ? ` ${place} of ${lecture.length}` : ""}:
            ${describeRecipe(state).name}
          </h2>
          <progress aria-label="Training" value=${usesLbfgs(state) ? nothing : fraction}></progress>
        </header>
        ${curves(passes, epochs, hasSpans)}`;
    }
    if (!selected) return nothing;
    const { number, name, bytes, passes, evaluation } = selected;
    const save = () =>
      download(`${modelNameOf(selected)}.trellis`, bytes, "application/octet-stream");
    return html`<header class="bar">
        <h2>Run ${number}: ${name}</h2>
        <div class="bar">
          <button @click=${save}>Download (${fileSize(bytes.length)})</button>
          <button ?hidden=${this.readonly} @click=${() => this.#use(selected)}>Use it now →</button>
        </div>
      </header>
      ${passes.length > 1 ? curves(passes, passes.length, evaluation.f1 !== undefined) : nothing}
      ${notices(selected.notices.filter((one) => !selected.dataset.stats.notices.includes(one)))}`;
  }

  #results(): TemplateResult {
    const { runs, selected, active, error } = workshop;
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
    const outcome = active ? "Training." : selected && `Run ${selected.number} is done.`;
    return html`${problem(error)} ${this.#corpus()}
      <section class="stack" ?hidden=${!active && !selected}>${this.#training()}</section>
      ${runs.length > 0 ? section("Scores", scoreboard(runs)) : nothing}
      ${selected && !active ? mistakes(selected) : nothing}
      <span class="hidden" role="status">${outcome}</span>`;
  }

  override render(): TemplateResult {
    const form: Form = { state: this.state, change: this.change };
    const onDrag = (event: DragEvent) => {
      if (this.readonly || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") takeFile(form, event.dataTransfer.files[0]);
    };
    const { value: dataset, error } = this.#dataset;
    return html`<div class="split" @dragover=${onDrag} @drop=${onDrag}>
      <div class="stack form">
        <fieldset class="card stack" aria-label="Data" ?disabled=${this.readonly}>
          ${corpusForm(form, dataset, error !== undefined)}
        </fieldset>
        <fieldset class="card stack" aria-label="Learner" ?disabled=${this.readonly}>
          ${modelForm(form, this.#template.value ?? "")}
        </fieldset>
        ${this.#buttons()}
      </div>
      <div class="stack loose">${this.#results()}</div>
    </div>`;
  }
}
