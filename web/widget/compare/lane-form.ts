// The menus by which rows are chosen, added and removed.
import { html, type TemplateResult } from "lit";

import { includedModels, modelChoices } from "../models/catalogue.ts";
import { menu } from "../parts/controls.ts";
import { chosen } from "../parts/view.ts";
import { type Lane, methods, mostLanes } from "./lanes.ts";

export function laneForm(
  lanes: readonly Lane[],
  set: (lanes: Lane[], destroys?: string) => void,
): TemplateResult {
  const menus = (lane: Lane, index: number) => {
    const put = (replacement: Lane) => set(lanes.with(index, replacement));
    const putModel = (model: string) => put({ ...lane, model });
    const putMethod = (id: string) => put({ ...lane, method: chosen(methods, id) });
    const row = `row ${index + 1}`;
    const remove = ({ target }: Event) => {
      // This button may go away with its row.
      (target as Element).closest(".stack")!.querySelector("select")!.focus();
      set(lanes.toSpliced(index, 1), `Removed ${row}`);
    };
    return html`<div class="bar">
      ${menu(`Model of ${row}`, modelChoices(lane.model), lane.model, putModel)}
      ${menu(`Decoder of ${row}`, methods, lane.method.id, putMethod)}
      <button class="quiet" aria-label="Remove ${row}" ?hidden=${lanes.length < 2} @click=${remove}>
        Remove
      </button>
    </div>`;
  };
  const unused = includedModels.filter(({ id }) => !lanes.some(({ model }) => model === id));
  // One of the last row's family has the same labels, and so can be compared with it.
  const family = includedModels.find(({ id }) => id === lanes.at(-1)?.model)?.group;
  const next = unused.find(({ group }) => group === family) ?? unused[0] ?? includedModels[0];
  const added = { model: next?.id ?? "", method: methods[0]! };
  return html`${lanes.map(menus)}
    <div>
      <button ?disabled=${lanes.length >= mostLanes} @click=${() => set([...lanes, added])}>
        Add a row
      </button>
    </div>`;
}
