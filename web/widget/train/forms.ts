// The two forms of the training view: the corpus, and the model.
import { html, nothing, type TemplateResult } from "lit";

import { valueOf } from "../base/events.ts";
import { chooseFile } from "../base/files.ts";
import type { Changes, State } from "../base/state.ts";
import { kindOf, kinds } from "../models/kinds.ts";
import { menuField, segmented, textField, tick } from "../parts/controls.ts";
import { chosen } from "../parts/view.ts";
import { corpora, type Dataset } from "./corpora.ts";
import { featureGroups, settingsOf, tickedFeatures, usesLbfgs, usualPasses } from "./recipe.ts";
import { workshop } from "./workshop.ts";

export interface Form {
  state: State;
  change: (changes: Changes) => void;
}

const kindChoices = Object.entries(kinds).map(([id, { name }]) => ({ id, name }));

const foldedKeys = ["passes", "l2", "optimizer", "balanced", "constraints"];

const encoders = [
  { id: "features", name: "Features" },
  { id: "lstm", name: "BiLSTM" },
];

const optimizers = [
  { id: "adagrad", name: "AdaGrad" },
  { id: "lbfgs", name: "L-BFGS" },
];

function entry({ state, change }: Form, key: string, label: string, usual: string): TemplateResult {
  return textField(
    label,
    state[key] ?? "",
    (text) => change({ [key]: text.trim() || undefined }),
    usual,
  );
}

export function takeFile({ change }: Form, file?: File): void {
  if (!file) return;
  workshop.update({ file, selected: undefined, error: undefined });
  change({ corpus: "own", "held-out": undefined });
}

function ownFile(form: Form, hasFailed: boolean): TemplateResult {
  const choose = async () => takeFile(form, await chooseFile(""));
  return html`<div class="drop">
      <button @click=${choose}>Choose a file</button>
      <span class="hint">${workshop.file?.name ?? "or drop one here"}</span>
    </div>
    <details ?open=${hasFailed}>
      <summary>How to read it</summary>
      <div class="pairs">
        ${entry(form, "label-column", "Label column", "automatic")}
        ${entry(form, "word-column", "Word column", "automatic")}
        ${entry(form, "encoding", "Encoding", "utf-8")}
        ${entry(form, "scheme", "Scheme", "automatic")}
        ${entry(form, "label-names", "Label names", "O, B-PER, …")}
      </div>
    </details>`;
}

export function corpusForm(form: Form, dataset?: Dataset, hasFailed = false): TemplateResult {
  const { id, about } = chosen(corpora, form.state.corpus);
  const choose = (corpus: string) => {
    workshop.update({ selected: undefined, error: undefined });
    form.change({ corpus, "held-out": undefined });
  };
  return html`${menuField("Corpus", corpora, id, choose)}
    <p class="hint">${about}</p>
    ${id === "own" ? ownFile(form, hasFailed) : nothing}
    ${entry(form, "held-out", "Last sentences held out for testing", String(dataset?.heldOut ?? ""))}`;
}

/** @param template the one that the ticks stand for */
function featureForm({ state, change }: Form, template: string): TemplateResult {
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
        aria-label="Feature template"
        rows="10"
        wrap="off"
        spellcheck="false"
        .value=${state.template ?? template}
        @input=${(event: Event) => change({ template: valueOf(event) })}
      ></textarea>
      <p class="hint">
        <code>%x[-1,0]</code> is the word before. <code>B</code> adds transitions.
        <button class="quiet" ?hidden=${!isEdited} @click=${() => change({ template: undefined })}>
          Back to the ticks
        </button>
      </p>
    </details>`;
}

function learningForm(form: Form): TemplateResult {
  const { state, change } = form;
  const has = settingsOf(state);
  const isLbfgs = usesLbfgs(state);
  const optimizer = menuField("Optimiser", optimizers, isLbfgs ? "lbfgs" : "adagrad", (id) =>
    change({ optimizer: id === "lbfgs" ? id : undefined }),
  );
  const balanced = tick("Weigh rare labels up", state.balanced === "on", (isOn) =>
    change({ balanced: isOn ? "on" : undefined }),
  );
  return html`<div class="pairs">
      ${entry(form, "passes", "Passes", String(usualPasses(state) ?? "until done"))}
      ${entry(form, "l2", "L2 penalty", "default")} ${has.optimizer ? optimizer : nothing}
    </div>
    ${has.balanced ? balanced : nothing}`;
}

export function modelForm(form: Form, template: string): TemplateResult {
  const { state, change } = form;
  const kind = kindOf(state.kind ?? "");
  const { learning, features } = settingsOf(state);
  const encoder = segmented(
    "What reads the words",
    encoders,
    features ? "features" : "lstm",
    (id) => change({ encoder: id }),
  );
  const changed = foldedKeys.filter((key) => key in state).length;
  const network = html`<p class="hint">
    A neural network learns features of its own. It takes many times longer.
  </p>`;
  return html`${menuField("Model", kindChoices, kind, (id) => change({ kind: id }))}
    <p class="hint">${kinds[kind].summary}</p>
    ${
      learning
        ? html`<div>${encoder}</div>
            ${features ? featureForm(form, template) : network}`
        : nothing
    }
    <details>
      <summary>More settings${changed > 0 ? ` (${changed} changed)` : ""}</summary>
      ${learning ? learningForm(form) : nothing}
      ${tick("Forbid illegal label sequences", state.constraints !== "off", (isOn) =>
        change({ constraints: isOn ? undefined : "off" }),
      )}
    </details>`;
}
