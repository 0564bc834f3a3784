import "../parts/figure.ts";
import "../parts/loading.ts";

import { initialState, Task, TaskStatus } from "@lit/task";
import { html, LitElement, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";

import type { Figures } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { points } from "../base/format.ts";
import { base } from "../base/theme.ts";
import { courseCorpus, courseHeldOut, hasCourseCorpus } from "../models/course.ts";
import { layout } from "../parts/layout.ts";
import { problem } from "../parts/problem.ts";
import { laneName, type LaneResult } from "./comparison.ts";
import { encodeLanes, isBaseline } from "./lanes.ts";

type Scored = Figures & { name: string };

function taskOf({ model }: LaneResult): "ner" | "pos" | undefined {
  return /^gmb-(ner|pos)-/.exec(model)?.[1] as "ner" | "pos" | undefined;
}

async function measure(lane: LaneResult, name: string): Promise<Scored> {
  const corpus = { ...(await courseCorpus(taskOf(lane)!)), slice: [-courseHeldOut] as const };
  const evaluation = await lane.tagger.evaluate(corpus, lane.method.options);
  const { baseline } = evaluation;
  return isBaseline(lane)
    ? { ...baseline, name: `Always ${baseline.label}` }
    : { ...evaluation, name };
}

/** On request, scores the lanes of the course line-up on sentences that they were not trained on. */
@define("trellis-measured")
export class Measured extends LitElement {
  static override styles = [base, layout];

  @property({ attribute: false }) lanes: readonly LaneResult[] = [];
  @state() private isOpen = false;

  readonly #scores = new Task(this, {
    args: () => [this.isOpen && encodeLanes(this.lanes)],
    task: () => {
      const { lanes } = this;
      const scored = (lane: LaneResult) => measure(lane, laneName(lane, lanes));
      return this.isOpen ? Promise.all(lanes.filter(taskOf).map(scored)) : initialState;
    },
  });

  #table(rows: readonly Scored[]): TemplateResult {
    const hasSpans = rows.some(({ f1 }) => f1 !== undefined);
    return html`<trellis-figure name="held-out-scores">
      <table class="sums">
        <thead>
          <tr>
            <th class="words">On ${courseHeldOut} held-out sentences</th>
            <th>accuracy</th>
            ${hasSpans ? html`<th>F1</th>` : nothing}
          </tr>
        </thead>
        ${rows.map(
          ({ name, accuracy, f1 }) =>
            html`<tr>
              <th scope="row" class="words">${name}</th>
              <td>${points(accuracy)}%</td>
              ${hasSpans ? html`<td>${points(f1)}</td>` : nothing}
            </tr>`,
        )}
      </table>
    </trellis-figure>`;
  }

  override render(): unknown {
    if (!hasCourseCorpus || !this.lanes.some(taskOf)) return nothing;
    const { value, error, status } = this.#scores;
    const scores = error === undefined ? value && this.#table(value) : problem(error);
    return html`<details
      .open=${this.isOpen}
      @toggle=${(event: Event) => (this.isOpen = (event.target as HTMLDetailsElement).open)}
    >
      <summary>Score these rows on ${courseHeldOut} held-out sentences</summary>
      ${status === TaskStatus.PENDING ? html`<trellis-loading label="Scoring"></trellis-loading>` : scores}
    </details>`;
  }
}
