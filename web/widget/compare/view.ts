import "../figures/rows.ts";
import "../parts/figure.ts";
import "../parts/loading.ts";
import "./measured.ts";
import "./model-card.ts";
import "./rules.ts";

import { Task, TaskStatus } from "@lit/task";
import { css, html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";

import type { DownloadProgress } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { valueOf } from "../base/events.ts";
import { labelsOf, wordsOf } from "../base/format.ts";
import type { Changes } from "../base/state.ts";
import { base } from "../base/theme.ts";
import { includedModels } from "../models/catalogue.ts";
import { manifest } from "../models/manifest.ts";
import { loadModel } from "../models/models.ts";
import { opening } from "../models/opening.ts";
import { menuField, textField, tick } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { problem } from "../parts/problem.ts";
import { chosen, View } from "../parts/view.ts";
import {
  blocksOf,
  compare,
  type Compared,
  type LaneResult,
  marksNote,
  modelName,
  tellingLabels,
} from "./comparison.ts";
import { type Example, examples } from "./examples.ts";
import { goldProblem } from "./gold.ts";
import { laneForm } from "./lane-form.ts";
import { decodeLanes, encodeLanes, isBaseline, type Lane, methods } from "./lanes.ts";
import { legend } from "./legend.ts";
import { toys } from "./toys.ts";

/** A few sentences: more would push the models out of sight. */
const longestText = 1000;

/** It ends between two words, if there is such a place. */
function beginningOf(text: string): string {
  if (text.length <= longestText) return text;
  return /^.*\s/s.exec(text.slice(0, longestText + 1))?.[0] ?? text.slice(0, longestText);
}

/** Gold labels still fit a text in which only the spaces have changed. */
function isSameText(one: string, other: string): boolean {
  return wordsOf(one).join(" ") === wordsOf(other).join(" ");
}

const ownExample: Example = {
  id: "own",
  name: "Your own",
  title: "Any models, on any sentence",
  lesson: "Rows are aligned by the text, even where the models cut it into different tokens.",
  exercise: "Add a model that you have trained or opened in this page.",
  text: manifest?.text ?? opening.text,
  lanes: encodeLanes(
    includedModels.slice(0, 3).map(({ id }) => ({ model: id, method: methods[0]! })),
  ),
};

function isAtHand({ model }: Lane): boolean {
  return toys.has(model) || includedModels.some(({ id }) => id === model);
}

const guided = examples.filter(({ lanes }) => decodeLanes(lanes).every(isAtHand));
const offered = manifest ? [ownExample, ...guided] : [...guided, ownExample];

const styles = css`
  .split {
    --side: 12.5em;
  }
  nav {
    display: flex;
    flex-direction: column;
    gap: 2px;
  }
  nav button {
    flex: none;
    border-color: transparent;
    background: none;
    font-size: 0.925em;
    text-align: start;
  }
  nav [aria-current="true"] {
    background: color-mix(in srgb, var(--accent) 13%, var(--paper));
    font-weight: 600;
  }
  nav + .field {
    display: none;
  }
  @container (max-width: 46em) {
    nav {
      display: none;
    }
    nav + .field {
      display: grid;
    }
  }
  textarea {
    max-height: 12em;
    font-size: 1.05em;
    field-sizing: content;
  }
  trellis-rows + trellis-rows {
    margin-top: 0.9em;
  }
  .prose button,
  trellis-model-card button {
    padding: 0;
  }
  .legend span {
    white-space: nowrap;
  }
  details > .stack {
    margin-top: 0.6em;
    gap: 0.4em;
  }
`;

/** Several models on one text. State: example, text, lanes, gold, confidence, rule and solver. */
@define("trellis-compare")
export default class CompareView extends View {
  static override styles = [base, layout, styles];

  @state() private download?: DownloadProgress;

  readonly #comparing = new Task(this, {
    args: () => [this.#text, encodeLanes(this.#lanes), this.#gold] as const,
    task: async ([text, lanes, gold]) => {
      // A model that cannot be loaded spoils only its own rows.
      const missing = new Map<string, unknown>();
      const loads = decodeLanes(lanes).map((lane) =>
        this.#load(lane).then(
          (tagger) => [{ ...lane, tagger }],
          (error: unknown) => void missing.set(lane.model, error),
        ),
      );
      const loaded = (await Promise.all(loads)).flatMap((lane) => lane ?? []);
      this.download = undefined;
      return { lanes, missing, compared: await compare(loaded, beginningOf(text), labelsOf(gold)) };
    },
  });

  get #example(): Example {
    return chosen(offered, this.state.example);
  }

  get #text(): string {
    return this.state.text ?? this.#example.text;
  }

  get #lanes(): Lane[] {
    return decodeLanes(this.state.lanes ?? this.#example.lanes);
  }

  /** An example's gold labels hold only for its own text. */
  get #gold(): string {
    const { text, gold = "" } = this.#example;
    return this.state.gold ?? (isSameText(this.#text, text) ? gold : "");
  }

  /** "off", "on" for the first rule that suits the model, or a rule's text. */
  get #rule(): string {
    return this.state.rule ?? this.#example.rule ?? "off";
  }

  #load({ model }: Lane) {
    return toys.get(model)?.() ?? loadModel(model, (progress) => (this.download = progress));
  }

  #open(example: string): void {
    this.replace(
      { view: "compare", example },
      this.#isChanged ? "Set your changes aside" : undefined,
    );
  }

  #reset(): void {
    this.#open(this.#example.id);
    this.#takeFocus();
  }

  /** For a button that goes away when it is pressed. */
  #takeFocus(): void {
    this.renderRoot.querySelector("h2")!.focus({ preventScroll: true });
  }

  get #isChanged(): boolean {
    return ["text", "lanes", "gold", "rule", "solver"].some((key) => key in this.state);
  }

  #setText(text: string): void {
    if (this.state.gold === undefined || isSameText(text, this.#text)) this.change({ text });
    else {
      const destroys = this.state.gold && "Dropped the gold labels, which were for the old text";
      this.change({ text, gold: undefined }, destroys);
    }
  }

  #missing(model: string, error: unknown): unknown {
    const others = this.#lanes.filter((lane) => lane.model !== model);
    const remove = () => {
      this.change({ lanes: encodeLanes(others) }, `Removed ${modelName(model)}`);
      this.#takeFocus();
    };
    return problem(
      error,
      { label: "Try again", mend: () => void this.#comparing.run() },
      !this.readonly && others.length > 0 && { label: "Remove its rows", mend: remove },
    );
  }

  /** An export lacks the models of the chapters. */
  #wayToChapter(): unknown {
    const { chapter } = this.#example;
    if (!chapter || manifest || this.readonly) return nothing;
    return html`<button class="quiet" @click=${() => this.replace({ view: "learn", chapter })}>
      Read the chapter →
    </button>`;
  }

  /** A list where there is room for one, and else a menu. */
  #list(): TemplateResult {
    const current = this.#example.id;
    const item = ({ id, name }: Example) =>
      html`<button aria-current=${id === current} @click=${() => this.#open(id)}>${name}</button>`;
    return html`<nav aria-label="Examples">${offered.map(item)}</nav>
      ${menuField("Example", offered, current, (id) => this.#open(id))}`;
  }

  #settings(goldError?: string): TemplateResult {
    const setGold = (gold: string) => this.change({ gold });
    return html`<details
      ?open=${this.#example === ownExample || goldError !== undefined || "gold" in this.state}
    >
      <summary>Rows and gold labels</summary>
      <div class="stack">
        ${laneForm(this.#lanes, (lanes, destroys) => this.change({ lanes: encodeLanes(lanes) }, destroys))}
        ${textField("Gold labels: the right one for each token", this.#gold, setGold)}
        ${problem(goldError)}
      </div>
    </details>`;
  }

  #rows(compared: Compared): TemplateResult {
    const usual = this.#example.showsConfidence ? "on" : "off";
    const showsConfidence = (this.state.confidence ?? usual) === "on";
    const blocks = blocksOf(compared, showsConfidence);
    const cells = blocks.flatMap(({ rows }) => rows).flatMap((row) => row.cells);
    const note = marksNote(
      compared,
      cells.some(({ differs }) => differs),
    );
    const setConfidence = (isOn: boolean) => this.change({ confidence: isOn ? "on" : "off" });
    const setRule = (isOn: boolean) => this.change({ rule: isOn ? "on" : "off" });
    return html`<trellis-figure name="comparison">
        ${blocks.map(
          ({ words, rows, scoreHeading }) =>
            html`<trellis-rows
              .words=${words}
              .rows=${rows}
              .scoreHeading=${scoreHeading}
            ></trellis-rows>`,
        )}
        <span slot="controls">${tick("Confidence", showsConfidence, setConfidence)}</span>
        <span slot="controls">${tick("Rule", this.#rule !== "off", setRule)}</span>
        <span slot="controls" class="hint" ?hidden=${!note}>${note}</span>
      </trellis-figure>
      ${legend(cells.map(({ label }) => label))}`;
  }

  #ruled({ lanes, text }: Compared): unknown {
    const lane = lanes.findLast((one) => !isBaseline(one));
    if (this.#rule === "off" || !lane) return nothing;
    return html`<div class="card">
      <trellis-rules
        .lane=${lane}
        .text=${text}
        .rule=${this.#rule === "on" ? undefined : this.#rule}
        .solver=${this.state.solver}
        @trellis-rule=${({ detail }: CustomEvent<Changes>) => this.change(detail)}
      ></trellis-rules>
    </div>`;
  }

  #cards(compared: Compared): TemplateResult {
    const { transitions } = this.#example;
    const labels = [...new Set([...(transitions?.flat() ?? []), ...tellingLabels(compared)])];
    const models = new Map(compared.lanes.map((lane) => [lane.model, lane]));
    const card = ({ model, tagger }: LaneResult) =>
      html`<trellis-model-card
        .name=${modelName(model)}
        .tagger=${tagger}
        .labels=${labels}
        .marked=${transitions}
      >
        <button
          class="quiet hint"
          aria-label="Step through it: ${model}"
          ?hidden=${this.readonly || toys.has(model)}
          @click=${() => this.replace({ model, text: compared.text, open: "trellis" })}
        >
          Step through it →
        </button>
      </trellis-model-card>`;
    return html`<div class="stack">${repeat(models.values(), ({ model }) => model, card)}</div>`;
  }

  override render(): TemplateResult {
    const { title, lesson, exercise } = this.#example;
    const { value, error, status } = this.#comparing;
    const isCurrent = status !== TaskStatus.ERROR && value?.lanes === encodeLanes(this.#lanes);
    const { compared, missing = [] } = isCurrent ? value : {};
    const goldError = compared && goldProblem(compared.lanes, compared.gold);
    const loading = html`<trellis-loading
      label="Loading the models"
      .download=${this.download}
    ></trellis-loading>`;
    return html`<div class=${this.readonly ? "" : "split"}>
      ${this.readonly ? nothing : this.#list()}
      <div class="stack">
        <h2 tabindex="-1">${title}</h2>
        <p class="prose">${lesson} ${this.#wayToChapter()}</p>
        <div class="stack" ?hidden=${this.readonly}>
          <textarea
            aria-label="Text to compare on"
            dir="auto"
            spellcheck="false"
            rows=${Math.min(6, this.#text.split("\n").length + Number(this.#text.length > 60))}
            .value=${this.#text}
            @input=${(event: Event) => this.#setText(valueOf(event))}
          ></textarea>
          <p class="hint">
            <b>Try it:</b> ${exercise}
            <button class="quiet" ?hidden=${!this.#isChanged} @click=${this.#reset}>Reset</button>
          </p>
        </div>
        <p class="hint" ?hidden=${this.#text.length <= longestText}>
          Only the first ${longestText.toLocaleString("en")} characters are compared. Tag takes a
          text of any length.
        </p>
        ${[...missing].map((entry) => this.#missing(...entry))} ${problem(error)}
        ${status === TaskStatus.PENDING && !compared ? loading : nothing}
        ${compared && this.#rows(compared)} ${compared && this.#ruled(compared)}
        ${this.readonly ? problem(goldError) : this.#settings(goldError)}
        ${compared && html`<trellis-measured .lanes=${compared.lanes}></trellis-measured>`}
        ${compared && this.#cards(compared)}
      </div>
    </div>`;
  }
}
