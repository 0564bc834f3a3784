// How a model is put together: its factor graph and its formula, for three tokens in a row.
import { css, html, nothing, svg, type TemplateResult } from "lit";

import type { Inspection, ModelInfo } from "../../api/engine.ts";

export interface Anatomy {
  normalisation: ModelInfo["normalisation"];
  hasTransitions: boolean;
  /** What a label's own factor reads. */
  input: "word" | "sentence" | "network";
}

export function anatomyOf({ normalisation }: ModelInfo, inspection: Inspection): Anatomy {
  const { transitions, featureCount, template } = inspection;
  const readsNeighbours = /%\w+\[\s*[-+]?[1-9]/.test(template);
  let input: Anatomy["input"] = readsNeighbours ? "sentence" : "word";
  if (featureCount === 0 && normalisation !== "joint") input = "network";
  return { normalisation, hasTransitions: transitions !== null, input };
}

export const anatomyStyles = css`
  .graph {
    display: block;
    margin-top: 0.5em;
    fill: none;
    stroke: var(--faint);
    stroke-width: 1.25;
  }
  .graph text {
    fill: var(--ink);
    stroke: none;
    font:
      italic 15px Georgia,
      "Times New Roman",
      serif;
    text-anchor: middle;
  }
  .graph .small {
    font-size: 12px;
  }
  .graph .label {
    fill: var(--paper);
    stroke: var(--ink);
  }
  .graph .given {
    fill: var(--line);
    stroke: none;
  }
  .graph .solid {
    fill: var(--faint);
    stroke: none;
  }
  .graph .pair {
    fill: var(--accent);
    stroke: none;
  }
  .formula {
    font-family: Georgia, "Times New Roman", serif;
  }
  .formula span {
    white-space: nowrap;
  }
`;

const [top, middle, bottom, radius, gap] = [17, 57, 97, 15, 84];
const places = [0, 1, 2].map((index) => 21 + index * gap);

function factor(x: number, y: number, kind = "solid") {
  return svg`<rect class=${kind} x=${x - 5} y=${y - 5} width="10" height="10" />`;
}

/** @param turn in degrees; at 0 it points right */
function arrowhead(x: number, y: number, turn: number) {
  return svg`<path class="solid" d="M0 0l-8 -4v8z" transform="translate(${x} ${y}) rotate(${turn})" />`;
}

function variable(name: string, index: number, y: number, kind: string) {
  const x = places[index]!;
  return svg`<circle class=${kind} cx=${x} cy=${y} r=${radius} />
    <text x=${x} y=${y + 4}>${name}<tspan class="small" dy="3">${index + 1}</tspan></text>`;
}

/** The factors of one token. An arrow leaves a factor that is a distribution of its own. */
function factorsAt(index: number, { normalisation, hasTransitions }: Anatomy) {
  const x = places[index]!;
  const between = x - gap / 2;
  const hasPair = hasTransitions && index > 0;
  const isDirected = normalisation === "joint" || normalisation === "local";
  const pair = svg`<path d="M${x - gap} ${top}H${x}" />
    ${isDirected ? arrowhead(x - radius, top, 0) : nothing} ${factor(between, top, "pair")}`;
  // In a MEMM one factor holds the input, the label before and this label.
  if (hasPair && normalisation === "local") {
    return svg`<path d="M${between} ${top}L${x} ${bottom}" />${pair}`;
  }
  const isConditional = isDirected || (!hasTransitions && normalisation === "global");
  const arrow =
    normalisation === "joint" ? arrowhead(x, bottom - radius, 90) : arrowhead(x, top + radius, -90);
  return svg`<path d="M${x} ${top}V${bottom}" />${factor(x, middle)}
    ${isConditional ? arrow : nothing} ${hasPair ? pair : nothing}`;
}

export function factorGraph(anatomy: Anatomy): TemplateResult {
  const { input, hasTransitions } = anatomy;
  const source = {
    word: "its word",
    sentence: "the whole sentence",
    network: "a network’s states",
  };
  const description = `Factor graph: each label is tied to ${source[input]}${
    hasTransitions ? " and to the label before" : ", and to no other label"
  }.`;
  const inputs =
    input === "word"
      ? places.map((_, index) => variable("x", index, bottom, "given"))
      : svg`<rect class="given" x="1" y=${bottom - radius} width="208" height="30" rx="15" />
          <text x="105" y=${bottom + 5}>x<tspan class="small">, ${
            input === "network" ? "read by a neural network" : source[input]
          }</tspan></text>`;
  return html`<svg class="graph" width="210" height="114" role="img" aria-label=${description}>
    ${places.map((_, index) => factorsAt(index, anatomy))} ${inputs}
    ${places.map((_, index) => variable("y", index, top, "label"))}
  </svg>`;
}

export function formula({ normalisation, hasTransitions, input }: Anatomy): TemplateResult {
  const [x, y] = [html`<b>x</b>`, html`<b>y</b>`];
  const at = (name: string, index = "t") => html`<i>${name}<sub>${index}</sub></i>`;
  const [label, before, word] = [at("y"), at("y", "t−1"), at("x")];
  const [product, sum] = [html`∏<sub><i>t</i></sub>`, html`∑<sub><i>t</i></sub>`];
  const seen = input === "word" ? word : html`${x}, <i>t</i>`;
  const pair = hasTransitions ? html`<i>A</i>(${before}, ${label}) + ` : nothing;
  const score = html`${sum} [${pair}<i>s</i>(${label}, ${seen})]`;
  const sides = (left: TemplateResult, right: TemplateResult) =>
    html`<p class="formula"><span>${left}</span> <span>${right}</span></p>`;
  if (normalisation === "none") return sides(html`score(${x}, ${y}) =`, score);
  if (normalisation === "joint") {
    const factors = html`${product} P(${label} | ${before}) P(${word} | ${label})`;
    return sides(html`P(${x}, ${y}) =`, factors);
  }
  const left = html`P(${y} | ${x}) =`;
  if (!hasTransitions) return sides(left, html`${product} P(${label} | ${seen})`);
  if (normalisation === "local")
    return sides(left, html`${product} P(${label} | ${before}, ${seen})`);
  return sides(left, html`exp ${score} / <i>Z</i>(${x})`);
}
