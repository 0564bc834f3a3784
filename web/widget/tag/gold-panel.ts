// Setting gold labels: for one sentence by clicking, or for the whole text by typing.
import "./gold-scores.ts";

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

import { valueOf } from "../base/events.ts";
import { count } from "../base/numbers.ts";
import { quote, shorten } from "../parts/marks.ts";
import { problem } from "../parts/problem.ts";
import { type Shown, withPanel } from "./context.ts";
import { unknownLabel, writeGold } from "./gold.ts";

/** Gives the current sentence these labels. */
function setLabels(
  { result, focus, change }: Shown,
  labels: readonly string[],
  destroys?: string,
): void {
  const all = [...result.gold.labels];
  labels.forEach((label, token) => (all[focus.firstToken + token] = label));
  change(
    { gold: writeGold(all, result) },
    result.gold.misfit ? "Replaced the typed gold labels" : destroys,
  );
}

/** What is wrong with the labels as they were typed. */
function complaint(shown: Shown): unknown {
  const { settings, result, focus, readonly, change } = shown;
  const { misfit } = result.gold;
  const isEditable = !readonly && shown.shows("gold") && !settings.open.includes("gold");
  const edit = isEditable && {
    label: "Edit the gold labels",
    mend: () => change(withPanel(settings, "gold", true)),
  };
  if (misfit) {
    const mend = () =>
      change({ gold: misfit.mended.join(" ") || undefined }, "Fitted the gold labels to the text");
    return problem(misfit.message, !readonly && { label: misfit.remedy, mend }, edit);
  }
  const known = [unknownLabel, ...result.info.labels];
  const token = focus.gold?.findIndex((label) => !known.includes(label)) ?? -1;
  if (token < 0) return nothing;
  const [label, word] = [focus.gold![token]!, quote(focus.words[token]!)];
  return problem(`The model has no label ${label}, so it can never get ${word} right.`, edit);
}

/** What stands under the decoders when there are gold labels. */
export function goldReport(shown: Shown): unknown {
  const { settings, session, result, focus } = shown;
  return html`${settings.open.includes("gold") ? nothing : complaint(shown)}
    <trellis-gold-scores
      .tagger=${session.tagger}
      .result=${result}
      .index=${focus.index}
    ></trellis-gold-scores>`;
}

export function goldPanel(shown: Shown): TemplateResult {
  const { settings, result, focus, readonly, change } = shown;
  const { words, sentence } = focus;
  const gold = focus.gold ?? words.map(() => unknownLabel);
  const unknown = gold.filter((label) => label === unknownLabel).length;
  const menu = (word: string, token: number) => {
    const choices = new Set([unknownLabel, ...result.info.labels, gold[token]!]);
    return html`<label>
      <bdi>${shorten(word)}</bdi>
      <select
        aria-label="Gold label of ${quote(word)}"
        @change=${(event: Event) => setLabels(shown, gold.with(token, valueOf(event)))}
      >
        ${[...choices].map((label) => html`<option .value=${label} .selected=${live(label === gold[token])}>${label}</option>`)}
      </select>
    </label>`;
  };
  const { tokens } = sentence.by("viterbi");
  const fill = () =>
    setLabels(
      shown,
      gold.map((label, token) => (label === unknownLabel ? tokens[token]!.label : label)),
    );
  const clear = () =>
    setLabels(
      shown,
      words.map(() => unknownLabel),
      "Cleared the sentence’s gold labels",
    );
  return html`<fieldset class="gold" aria-label="This sentence’s gold labels" ?disabled=${readonly}>
      <p class="hint">Gold labels are the right answers, which the decoders are scored against.</p>
      <div class="bar menus">${words.map(menu)}</div>
      <p class="bar">
        <button ?hidden=${readonly} aria-disabled=${unknown === 0} @click=${fill}>
          ${unknown === words.length ? "Start from Viterbi’s labels" : "Fill the rest from Viterbi"}
        </button>
        <button class="quiet" ?hidden=${readonly} @click=${() => focus.gold && clear()}>
          Clear this sentence
        </button>
        <span class="hint" ?hidden=${!focus.gold || unknown === 0}>
          It is scored once all have a label: ${count(unknown, "token")} to go.
        </span>
      </p>
    </fieldset>
    <label class="field hint">
      The right label for each token of the text, parted by spaces, with ? for one that is unknown
      <input
        type="text"
        spellcheck="false"
        autocapitalize="off"
        ?readonly=${readonly}
        .value=${live(settings.gold)}
        @input=${(event: Event) => change({ gold: valueOf(event) || undefined })}
      />
    </label>
    ${complaint(shown)}`;
}
