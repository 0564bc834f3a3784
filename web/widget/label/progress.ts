// How the work is going: the learning curve, and the labels that the model doubts.
import "../parts/figure.ts";

import { css, html, nothing, svg, type TemplateResult } from "lit";

import { points } from "../base/format.ts";
import { quote, shorten } from "../parts/marks.ts";
import type { Disagreement } from "./learner.ts";
import { isSameMark, type Mark } from "./marks.ts";
import type { Item, Project } from "./project.ts";
import type { Session } from "./session.ts";
import { type CurvePoint, fewestTrials } from "./trials.ts";

export const progressStyles = css`
  .curve .band {
    fill: color-mix(in srgb, var(--accent) 16%, var(--paper));
    stroke: color-mix(in srgb, var(--accent) 16%, var(--paper));
    stroke-width: 3;
  }
  .suspects {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .suspects button {
    display: block;
    width: 100%;
    margin-top: 0.3em;
    overflow-wrap: anywhere;
    text-align: start;
  }
  .suspects span {
    display: block;
  }
  .suspects [aria-current="true"] {
    border-color: var(--accent);
  }
`;

const plot = { left: 30, right: 312, top: 8, bottom: 128 };

function chart(curve: readonly CurvePoint[], title: string): TemplateResult {
  const most = Math.max(10, ...curve.map(({ trainedOn }) => Math.ceil(trainedOn)));
  const x = ({ trainedOn }: CurvePoint) =>
    plot.left + ((plot.right - plot.left) * trainedOn) / most;
  const y = (share: number) => plot.bottom - (plot.bottom - plot.top) * share;
  const line = (of: "score" | "low" | "high") =>
    curve.map((point) => `${x(point)},${y(point[of])}`);
  const level = (share: number) => svg`
    <path class="grid" d="M${plot.left} ${y(share)}H${plot.right}" />
    <text x=${plot.left - 6} y=${y(share) + 4} text-anchor="end">${100 * share}</text>`;
  const last = curve.at(-1)!;
  const spoken = curve.map(
    (point) => `${points(point.score, 0)} at ${Math.round(point.trainedOn)}`,
  );
  return html`<svg viewBox="0 0 320 150" role="img" aria-label="${title}: ${spoken.join(", ")}">
    <polygon class="band" points=${[...line("high"), ...line("low").reverse()].join(" ")} />
    ${[0, 0.5, 1].map(level)}
    <polyline points=${line("score").join(" ")} />
    <circle cx=${x(last)} cy=${y(last.score)} r="3.5" />
    <text x=${plot.left} y="145">0</text>
    <text x=${(plot.left + plot.right) / 2} y="145" text-anchor="middle">examples learnt from</text>
    <text x=${plot.right} y="145" text-anchor="end">${most}</text>
  </svg>`;
}

export function learningCurve({ curve, project }: Session): TemplateResult {
  const last = curve.points.at(-1);
  const measure = project.settings.task === "spans" ? "F1" : "Accuracy";
  if (!last) {
    const wait =
      curve.trials < fewestTrials
        ? `The curve starts after ${fewestTrials} of those; you have accepted ${curve.trials}.`
        : "None of those has had a span yet.";
    return html`<p class="hint">
      Every fourth unlabelled example is drawn at random, and its guess is scored against your
      answer. ${wait}
    </p>`;
  }
  return html`<p class="score">
      ${measure} <b>${points(last.score, 0)}</b>
      <span class="hint" ?hidden=${last.low === last.high}
        >(${points(last.low, 0)} to ${points(last.high, 0)})</span
      >
    </p>
    <trellis-figure name="learning-curve">
      <div class="curve">${chart(curve.points, `${measure}, by examples learnt from`)}</div>
    </trellis-figure>
    <p class="hint">
      For the guesses at the last ${last.trials} examples that were drawn at random, before you
      corrected them. The band is a 95% interval.
    </p>`;
}

/** The model's marks, if they differ from those that the example has now. */
export function rivalMarks(project: Project, { item, guess }: Disagreement): Mark[] | undefined {
  const { marks } = project.contentOf(item);
  const names = project.typeNames;
  const rival = guess.marks.filter(({ type }) => names.includes(type));
  const isSame =
    rival.length === marks.length && rival.every((mark, at) => isSameMark(mark, marks[at]!));
  return isSame || !project.isLabelled(item) ? undefined : rival;
}

/** As in "The label is “Oslo” PER; the model has “Oslo” LOC". */
export function difference(project: Project, item: Item, rival: readonly Mark[]): string {
  const { marks } = project.contentOf(item);
  const only = (these: readonly Mark[], those: readonly Mark[]) => {
    const own = these.filter((mark) => !those.some((other) => isSameMark(mark, other)));
    const say = ({ start, end, type }: Mark) =>
      `${quote(item.example.text.slice(start, end))} ${type}`;
    return own.slice(0, 3).map(say).join(", ") + (own.length > 3 ? " and more" : "") || "nothing";
  };
  return `Labelled ${only(marks, rival)}. The model has ${only(rival, marks)}.`;
}

const mostSuspects = 10;

export function disagreements(session: Session, visit: (item: Item) => void): TemplateResult {
  const { audit, project, current } = session;
  const isRunning = audit === "running";
  const rows: TemplateResult[] = [];
  for (const found of typeof audit === "object" ? audit.found : []) {
    if (rows.length === mostSuspects) break;
    const { item } = found;
    const rival = project.item(item.key) && rivalMarks(project, found);
    if (!rival) continue;
    rows.push(
      html`<li>
        <button aria-current=${item.key === current?.key} @click=${() => visit(item)}>
          <span dir="auto">${shorten(item.example.text, 140)}</span>
          <span class="hint"> ${difference(project, item, rival)} </span>
        </button>
      </li>`,
    );
  }
  const none = html`<p class="hint" role="status">The model disagrees with no label.</p>`;
  return html`<div class="bar">
      <button aria-disabled=${isRunning} @click=${() => session.findDisagreements()}>
        ${audit ? "Check the labels again" : "Check the labels"}
      </button>
      ${isRunning ? html`<progress aria-label="Checking the labels"></progress>` : nothing}
      <span class="hint">Each example is judged by a model that was trained without it.</span>
    </div>
    ${typeof audit === "object" && rows.length === 0 && audit.revision >= 0 ? none : nothing}
    <ol class="suspects" ?hidden=${rows.length === 0}>
      ${rows}
    </ol>`;
}
