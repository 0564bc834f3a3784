import { html, type TemplateResult } from "lit";

import { describeLabel, typeOf } from "../base/glossary.ts";
import { chip } from "../parts/marks.ts";

/** What these labels mean, or for spans their types. */
export function legend(labels: readonly string[]): TemplateResult {
  const names = [...new Set(labels.map(typeOf))].filter(describeLabel);
  return html`<p class="legend bar hint">
    ${names.map((name) => html`<span>${chip(name)} ${describeLabel(name)}</span>`)}
  </p>`;
}
