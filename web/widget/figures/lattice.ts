import "../parts/figure.ts";

import { initialState, Task } from "@lit/task";
import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property, query, state } from "lit/decorators.js";

import type { Analysis } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { tell } from "../base/events.ts";
import { typeOf } from "../base/glossary.ts";
import { clamp, modelNotation } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import { decoderName, swatch } from "../parts/marks.ts";
import { problem } from "../parts/problem.ts";
import { Room } from "../parts/room.ts";
import { keptWidth, tones } from "./decoder-rows.ts";
import { Drawing, drawingStyles, type Scene, type Show } from "./lattice-drawing.ts";
import { sumStyles, tellPaths } from "./lattice-words.ts";
import { labelsInPlay, type Place } from "./traces.ts";

/** The detail of `trellis-step`. */
export interface Stepped {
  show: Show;
  step: number;
  cell: string | undefined;
}

const usualRows = 9;
const playMilliseconds = 1200;

const styles = css`
  .picture {
    display: flex;
    margin-top: 0.5em;
  }
  .picture svg {
    display: block;
  }
  .segmented {
    font-size: 0.9em;
  }
  .segmented button {
    padding-inline: 0.55em;
  }
  .player {
    flex: 1 1 16em;
    flex-wrap: nowrap;
    gap: 0.3em;
    font-size: 0.9em;
  }
  .player input {
    flex: 1;
    min-width: 3em;
    margin-inline: 0.4em;
  }
  .player .primary {
    min-width: 4.5em;
  }
  .key {
    margin-top: 0.25em;
    font-size: 0.875em;
  }
  .key span {
    color: var(--tone);
  }
`;

/**
 * A sentence's trellis: the three paths over the marginals, or one decoder a step at a time.
 * Its children stand at its foot. Fires `trellis-step` when the user moves it, and `trellis-pin` with a Place.
 */
@define("trellis-lattice")
export class Lattice extends LitElement {
  static override styles = [base, drawingStyles, sumStyles, styles];

  @property({ attribute: false }) analysis?: Analysis;
  @property({ attribute: false }) words: readonly string[] = [];
  @property({ attribute: false }) types: readonly string[] = [];
  /** The width that the analysis was made with. */
  @property({ type: Number }) beam?: number;
  @property({ attribute: false }) notation = modelNotation;
  @property() show: Show = "paths";
  @property({ type: Number }) step = 0;
  /** The chosen cell: its token's index and its label, such as "3:B-PER". */
  @property() cell?: string;
  /** Offers to pin the chosen cell's label. */
  @property({ type: Boolean }) pinnable = false;
  /** The tokens that the analysis had pins for. */
  @property({ attribute: false }) pinned: readonly number[] = [];
  /** The tokens that a pattern matched. */
  @property({ attribute: false }) matched: readonly number[] = [];

  @state() private showsAll = false;
  @state() private timer?: ReturnType<typeof setInterval>;
  @query(".picture .scroll") private scroller!: HTMLElement | null;
  @query("trellis-figure") private figure!: LitElement | null;

  readonly #room = new Room(this);
  /** Where in the picture the action is. */
  #centre?: number;
  /** The centre, and the room, at which the picture was last scrolled to it. */
  #followed?: string;
  /** The page's first screen shows only the paths, and does without the code for the steps. */
  readonly #stepCode = new Task(this, {
    args: () => [this.show !== "paths"] as const,
    task: ([isNeeded]) => (isNeeded ? import("./lattice-sums.ts") : initialState),
  });

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#pause();
  }

  protected override updated(): void {
    // Until the figure around it has drawn its slot, the picture has no width to scroll in.
    void this.figure?.updateComplete.then(() => this.#follow());
  }

  #follow(): void {
    const { scroller } = this;
    const target = `${this.#centre ?? ""} ${this.#room.width}`;
    if (!scroller || this.#centre === undefined || target === this.#followed) return;
    const isFirst = this.#followed === undefined;
    this.#followed = target;
    const { scrollLeft, clientWidth } = scroller;
    if (Math.abs(this.#centre - scrollLeft - clientWidth / 2) < clientWidth / 2 - 40) return;
    const isCalm = isFirst || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const left = this.#centre - clientWidth / 2;
    scroller.scrollTo({ left, behavior: isCalm ? "instant" : "smooth" });
  }

  get #lastStep(): number {
    return this.words.length - (this.show === "viterbi" ? 0 : 1);
  }

  /** An address may name a cell that this trellis lacks. */
  get #chosen(): Place | undefined {
    const [, token, name = ""] = /^(\d+):(.+)/.exec(this.cell ?? "") ?? [];
    const label = this.analysis!.labels.indexOf(name);
    return label >= 0 && Number(token) < this.words.length
      ? { token: Number(token), label }
      : undefined;
  }

  #scene(analysis: Analysis): Scene {
    const { words, notation, pinned, matched } = this;
    const show = tones.find((tone) => tone === this.show) ?? "paths";
    const step = clamp(Math.trunc(this.step) || 0, 0, this.#lastStep);
    const token = Math.min(step, words.length - 1);
    const onPath = { token, label: analysis.viterbi.labels[token]! };
    const chosen = { paths: this.#chosen, viterbi: this.#chosen ?? onPath }[show as string];
    return { analysis, words, notation, show, step, chosen, pinned, matched };
  }

  #rows(analysis: Analysis): number[] {
    const { labels } = analysis;
    const showsAll = this.showsAll || labels.length <= usualRows + 2;
    const rows = showsAll ? [...labels.keys()] : labelsInPlay(analysis, usualRows);
    const chosen = this.#chosen?.label;
    if (chosen !== undefined && !rows.includes(chosen)) rows.push(chosen);
    // The labels of one type of span stand together, since paths run between them.
    const types = labels.map(typeOf);
    const rank = (label: number) => types.indexOf(types[label]!);
    return rows.sort((a, b) => rank(a) - rank(b) || a - b);
  }

  #go(show: Show, step: number, chosen?: Place): void {
    this.show = show;
    this.step = clamp(step, 0, this.#lastStep);
    this.cell = chosen && `${chosen.token}:${this.analysis!.labels[chosen.label]!}`;
    tell(this, "trellis-step", { show, step: this.step, cell: this.cell } satisfies Stepped);
  }

  #stopAt(show: Show, step: number, chosen?: Place): void {
    this.#pause();
    this.#go(show, step, chosen);
  }

  #choose({ show, step }: Scene, place: Place): void {
    if (show === "paths") this.#go(show, step, place);
    else this.#stopAt(show, show === "viterbi" ? Math.max(step, place.token) : place.token, place);
  }

  #pause(): void {
    clearInterval(this.timer);
    this.timer = undefined;
  }

  #play(): void {
    this.#go(this.show, this.step >= this.#lastStep ? 0 : this.step + 1);
    this.timer = setInterval(() => {
      this.#go(this.show, this.step + 1);
      if (this.step >= this.#lastStep) this.#pause();
    }, playMilliseconds);
  }

  #onKey(event: KeyboardEvent, scene: Scene, rows: number[]): void {
    const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0;
    const down = { ArrowUp: -1, ArrowDown: 1 }[event.key] ?? 0;
    if (across === 0 && down === 0) return;
    event.preventDefault();
    const { show, step, chosen } = scene;
    if (show !== "paths" && across !== 0) this.#stopAt(show, step + across);
    else if (!chosen) this.#choose(scene, { token: step, label: rows[0]! });
    else {
      const token = clamp(chosen.token + across, 0, this.words.length - 1);
      const label = rows[clamp(rows.indexOf(chosen.label) + down, 0, rows.length - 1)]!;
      this.#choose(scene, { token, label });
    }
  }

  #player({ show, step, words }: Scene): TemplateResult {
    const move = (name: string, sign: string, to: number) =>
      html`<button aria-label=${name} title=${name} @click=${() => this.#stopAt(show, to)}>
        ${sign}
      </button>`;
    return html`<div class="bar player">
      <button class="primary" @click=${this.timer ? this.#pause : this.#play}>
        ${this.timer ? "Pause" : "Play"}
      </button>
      ${move("Step back", "‹", step - 1)} ${move("Step forward", "›", step + 1)}
      <input
        type="range"
        aria-label="Step"
        aria-valuetext=${words[step] ?? "tracing back"}
        max=${this.#lastStep}
        .value=${String(step)}
        @input=${(event: Event) =>
          this.#stopAt(show, (event.target as HTMLInputElement).valueAsNumber)}
      />
    </div>`;
  }

  #controls(scene: Scene, width: number): TemplateResult {
    const button = (show: Show) =>
      html`<button aria-pressed=${show === scene.show} @click=${() => this.#stopAt(show, 0)}>
        ${show === "paths" ? "Paths" : decoderName(show, width)}
      </button>`;
    return html`<div class="bar">
      <div class="segmented" part="decoders" role="group" aria-label="What the trellis shows">
        ${button("paths")}${tones.map(button)}
      </div>
      ${
        scene.show === "paths"
          ? html`<span class="hint">Choose a decoder to step through it.</span>`
          : this.#player(scene)
      }
    </div>`;
  }

  #extras({ analysis, show, chosen }: Scene, rowCount: number): TemplateResult {
    const { length } = analysis.labels;
    return html`<button
        slot="controls"
        class="hint"
        ?hidden=${!this.pinnable || show !== "paths" || !chosen}
        @click=${() => tell(this, "trellis-pin", chosen)}
      >
        Pin this label
      </button>
      <button
        slot="controls"
        class="quiet hint"
        ?hidden=${rowCount === length && !this.showsAll}
        @click=${() => (this.showsAll = !this.showsAll)}
      >
        ${this.showsAll ? "Show only the likely labels" : `Show all ${length} labels`}
      </button>`;
  }

  override render(): unknown {
    const { analysis, words } = this;
    if (analysis?.node.length !== words.length || words.length === 0) return nothing;
    const scene = this.#scene(analysis);
    const rows = this.#rows(analysis);
    const width = this.beam ?? keptWidth(analysis);
    const drawing = new Drawing(scene, rows, this.#room.width);
    const told =
      scene.show === "paths"
        ? tellPaths(scene, this.types)
        : this.#stepCode.value?.tellStep(scene, this.types);
    this.#centre = drawing.centres[scene.chosen?.token ?? scene.step];
    const key = tones.map(
      (tone) => html`<span class=${tone}>${swatch(tone)} ${decoderName(tone, width)}</span>`,
    );
    return html`${this.#controls(scene, width)}
      <trellis-figure name="trellis">
        <div class="picture">
          ${drawing.labels()}
          <div
            class="scroll"
            tabindex="0"
            role="group"
            aria-label="The trellis. The arrow keys move in it."
            @keydown=${(event: KeyboardEvent) => this.#onKey(event, scene, rows)}
          >
            ${drawing.grid((place) => this.#choose(scene, place))}
          </div>
        </div>
        ${scene.show === "paths" ? html`<div class="bar key">${key}</div>` : nothing}
        <p role="status">${told?.words}</p>
        ${told?.sums} ${problem(this.#stepCode.error)} ${this.#extras(scene, rows.length)}
      </trellis-figure>
      <slot></slot>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-lattice": Lattice;
  }
}
