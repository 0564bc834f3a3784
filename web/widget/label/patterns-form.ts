// The patterns that a new project starts from: the name of the shipped ones, or a file's text.
import { html, noChange, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

import { valueOf } from "../base/events.ts";
import { chooseFile } from "../base/files.ts";
import { field, tick } from "../parts/controls.ts";

const shipped = "en-values";

/** @param set is also told the name of an edit that loses something */
export function patternsForm(
  value: string,
  set: (value: string, destroys?: string) => void,
): TemplateResult {
  const isShipped = value.trim() === shipped;
  const replace = (text: string) =>
    set(text, value && !isShipped ? "Replaced your patterns" : undefined);
  const open = async () => {
    const file = await chooseFile(".csv,.tsv,.txt,.json,.jsonl");
    if (file) replace(await file.text());
  };
  const box = html`<textarea
    rows="3"
    spellcheck="false"
    placeholder="olive oil, FOOD"
    .value=${live(value)}
    @input=${(event: Event) => set(valueOf(event))}
  ></textarea>`;
  const own = html`${field("Your own: a phrase and its type on each line, or spaCy’s patterns", box)}
    <div><button @click=${open}>Open a file of patterns</button></div>`;
  const label = "Dates, times, money, percentages, mail and web addresses, and phone numbers";
  // It stays open while the box is emptied.
  return html`<details .open=${value !== "" || noChange}>
    <summary>Start from patterns</summary>
    <div class="stack">
      ${tick(label, isShipped, (isOn) => replace(isOn ? shipped : ""))} ${isShipped ? nothing : own}
    </div>
  </details>`;
}
