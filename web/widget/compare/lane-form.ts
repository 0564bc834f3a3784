// The menus by which rows are chosen, added and removed.
import { html, type TemplateResult } from "lit";

import { includedModels, modelChoices } from "../models/catalogue.ts";
import { menu } from "../parts/controls.ts";
import { chosen } from "../parts/view.ts";
import { type Lane, methods, mostLanes } from "./lanes.ts";

export function laneForm(lanes: readonly Lane[], set: (lanes: Lane[]) => void): TemplateResult {
  const menus = (lane: Lane, index: number) => {
    const put = (...replacement: Lane[]) => set(lanes.toSpliced(index, 1, ...replacement));
    const putModel = (model: string) => put({ ...lane, model });
    const putMethod = (id: string) => put({ ...lane, method: chosen(methods, id) });
    const row = `row ${index + 1}`;
    return html`<div class="bar">
      ${menu(`Model of ${row}`, modelChoices(lane.model), lane.model, putModel)}
      ${menu(`Decoder of ${row}`, methods, lane.method.id, putMethod)}
      <button
        class="quiet"
        aria-label="Remove ${row}"
        ?hidden=${lanes.length < 2}
        @click=${() => put()}
      >
        Remove
      </button>
    </div>`;
  };
  const unused = includedModels.find(({ id }) => !lanes.some(({ model }) => model === id));
  const added = { model: (unused ?? includedModels[0])?.id ?? "", method: methods[0]! };
  return html`${lanes.map(menus)}
    <div>
      <button ?disabled=${lanes.length >= mostLanes} @click=${() => set([...lanes, added])}>
        Add a row
      </button>
    </div>`;
}
