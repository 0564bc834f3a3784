// The form for the model: its kind, its features, and how it learns.
import { html, nothing, type TemplateResult } from "lit";

import { valueOf } from "../base/events.ts";
import { kindOf, kinds } from "../models/kinds.ts";
import { menuField, segmented, tick } from "../parts/controls.ts";
import { problem } from "../parts/problem.ts";
import { entry, flag, type Form } from "./controls.ts";
import { fields, inFormWords } from "./fields.ts";
import {
  featureGroups,
  recipeProblem,
  settingsOf,
  tickedFeatures,
  usesLbfgs,
  usualPasses,
} from "./recipe.ts";

const kindChoices = Object.entries(kinds).map(([id, { name }]) => ({ id, name }));

const foldedKeys = ["passes", "l2", "optimizer", "balanced", "partial", "constraints"];

const encoders = [
  { id: "features", name: "Features" },
  { id: "lstm", name: "BiLSTM" },
];

const optimizers = [
  { id: "adagrad", name: "AdaGrad" },
  { id: "lbfgs", name: "L-BFGS" },
];

/** The engine's messages begin with the place of the fault, as in "template:2: ". */
export function isAboutTemplate(error: unknown): boolean {
  return inFormWords(error)?.startsWith("template:") ?? false;
}

/** @param template the one that the ticks stand for */
function featureForm({ state, change }: Form, template: string, error: unknown): TemplateResult {
  const ticked = tickedFeatures(state);
  const isEdited = state.template !== undefined;
  const toggle = (id: string, isOn: boolean) => {
    const ids = featureGroups.map((group) => group.id);
    change({ features: ids.filter((one) => (one === id ? isOn : ticked.includes(one))).join() });
  };
  return html`<fieldset ?disabled=${isEdited}>
      <legend>Features of a token</legend>
      <div class="pairs ticks">
        ${featureGroups.map(({ id, name }) =>
          tick(name, !isEdited && ticked.includes(id), (isOn) => toggle(id, isOn)),
        )}
      </div>
    </fieldset>
    <details ?open=${isEdited}>
      <summary>Edit the template</summary>
      <textarea
        class="code"
        aria-label=${fields.template.label}
        rows="10"
        wrap="off"
        spellcheck="false"
        .value=${state.template ?? template}
        @input=${(event: Event) => change({ template: valueOf(event) })}
      ></textarea>
      ${isAboutTemplate(error) ? problem(inFormWords(error)!.replace(/^template:(\d+):/, "Line $1:")) : nothing}
      <p class="hint">
        <code>%x[-1,0]</code> is the word before. <code>B</code> adds transitions.
        <code>%x[0,0|length]</code> is the word’s length,
        <code>%x[0,0|lower|count("aeiou")]</code> its number of vowels, and
        <code>%x[0,0|matches("ing$")]</code> tries a regular expression.
        <button
          class="quiet"
          ?hidden=${!isEdited}
          @click=${() => change({ template: undefined }, "Dropped your template")}
        >
          Back to the ticks
        </button>
      </p>
    </details>`;
}

function learningForm(form: Form): TemplateResult {
  const { state, change } = form;
  const has = settingsOf(state);
  const isLbfgs = usesLbfgs(state);
  const optimizer = menuField(
    fields.optimizer.label,
    optimizers,
    isLbfgs ? "lbfgs" : "adagrad",
    (id) => change({ optimizer: id === "lbfgs" ? id : undefined }),
  );
  return html`<div class="pairs">
      ${entry(form, "passes", String(usualPasses(state) ?? "until done"))}
      ${entry(form, "l2", "default")} ${has.optimizer ? optimizer : nothing}
    </div>
    ${problem(recipeProblem(state))}
    <p class="hint">A pass, or epoch, goes once through the training sentences.</p>
    ${has.balanced ? flag(form, "balanced") : nothing}
    ${has.partial ? flag(form, "partial") : nothing}`;
}

export function modelForm(form: Form, template: string, error: unknown): TemplateResult {
  const { state, change } = form;
  const kind = kindOf(state.kind ?? "");
  const { learning, features } = settingsOf(state);
  const encoder = segmented(fields.encoder.label, encoders, features ? "features" : "lstm", (id) =>
    change({ encoder: id }),
  );
  const changed = foldedKeys.filter((key) => key in state).length;
  const network = html`<p class="hint">
    A neural network learns features of its own. It takes many times longer.
  </p>`;
  return html`${menuField(fields.kind.label, kindChoices, kind, (id) => change({ kind: id }))}
    <p class="hint">${kinds[kind].summary}</p>
    ${
      learning
        ? html`<div>${encoder}</div>
            ${features ? featureForm(form, template, error) : network}`
        : nothing
    }
    <details ?open=${changed > 0}>
      <summary>More settings${changed > 0 ? ` (${changed} changed)` : ""}</summary>
      ${learning ? learningForm(form) : nothing}
      ${tick(fields.constraints.label, state.constraints !== "off", (isOn) =>
        change({ constraints: isOn ? undefined : "off" }),
      )}
    </details>`;
}
