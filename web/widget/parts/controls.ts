// Form controls that show a value and report a new one. Each has its label.
import { html, type TemplateResult } from "lit";
import { ifDefined } from "lit/directives/if-defined.js";
import { live } from "lit/directives/live.js";

import { valueOf } from "../base/events.ts";

export interface Choice {
  id: string;
  name: string;
  /** Neighbours in one group stand under its heading. */
  group?: string;
}

type Setter<Value = string> = (value: Value) => void;

export function field(label: string, control: TemplateResult): TemplateResult {
  return html`<label class="field"><span>${label}</span>${control}</label>`;
}

export function menu(
  label: string,
  choices: readonly Choice[],
  value: string,
  set: Setter,
): TemplateResult {
  const optionsOf = (group?: string) =>
    choices
      .filter((choice) => choice.group === group)
      .map(
        ({ id, name }) =>
          html`<option value=${id} .selected=${live(id === value)}>${name}</option>`,
      );
  const groups = [...new Set(choices.map(({ group }) => group))];
  return html`<select aria-label=${label} @change=${(event: Event) => set(valueOf(event))}>
    ${groups.map((group) =>
      group ? html`<optgroup label=${group}>${optionsOf(group)}</optgroup>` : optionsOf(),
    )}
  </select>`;
}

export function menuField(...args: Parameters<typeof menu>): TemplateResult {
  return field(args[0], menu(...args));
}

/** Reports when the user presses Enter or leaves it. */
export function textField(
  label: string,
  value: string,
  set: Setter,
  placeholder?: string,
): TemplateResult {
  return field(
    label,
    html`<input
      spellcheck="false"
      autocapitalize="off"
      placeholder=${ifDefined(placeholder)}
      .value=${value}
      @change=${(event: Event) => set(valueOf(event))}
    />`,
  );
}

export function tick(label: string, isOn: boolean, set: Setter<boolean>): TemplateResult {
  return html`<label class="tick"
    ><input type="checkbox" .checked=${live(isOn)} @change=${() => set(!isOn)} />${label}</label
  >`;
}

export function segmented(
  label: string,
  choices: readonly Choice[],
  value: string,
  set: Setter,
): TemplateResult {
  return html`<div class="segmented" role="group" aria-label=${label}>
    ${choices.map(
      ({ id, name }) =>
        html`<button aria-pressed=${id === value} @click=${() => set(id)}>${name}</button>`,
    )}
  </div>`;
}
