// What of a view a snippet carries, and what it cannot: whatever lives only in this browser.
import { changed, longestInLink, type State, viewOf } from "../base/state.ts";
import { decodeLanes, encodeLanes } from "../compare/lanes.ts";
import { toys } from "../compare/toys.ts";
import { includedModels } from "../models/catalogue.ts";
import { providedModels } from "../models/models.ts";
import { publishedName } from "../models/publishing.ts";

function isIncluded(model: string): boolean {
  return toys.has(model) || includedModels.some(({ id }) => id === model);
}

/** The models in a state that readers will not find: those trained or opened in this browser. */
export function localModels({ model, lanes = "" }: State): string[] {
  const named = [...(model ? [model] : []), ...decodeLanes(lanes).map((lane) => lane.model)];
  const isLocal = (name: string) => providedModels().includes(name) || /^[\w-]+$/.test(name);
  return [...new Set(named)].filter((name) => !isIncluded(name) && isLocal(name));
}

/** The state for readers, whose page is not this one, with the folder at `site`. */
export function carried(state: State, site: string): State {
  const local = localModels(state);
  const place = (model: string) => {
    if (local.includes(model)) return publishedName(model);
    // The element looks for a relative address beside the page that holds it.
    if (isIncluded(model) || URL.canParse(model)) return model;
    return URL.canParse(site) ? new URL(model, site).href : model.replace(/^(?!\/)/, site);
  };
  const lanes = decodeLanes(state.lanes ?? "").map((lane) => ({
    ...lane,
    model: place(lane.model),
  }));
  return changed(state, {
    model: state.model && place(state.model),
    lanes: state.lanes && encodeLanes(lanes),
    file: undefined,
    project: undefined,
  });
}

/** What readers will go without, apart from models. */
export function losses(state: State): string[] {
  const tooLong = `A snippet holds no value of over ${longestInLink.toLocaleString("en")} characters`;
  const isTraining = viewOf(state) === "train";
  return [
    state.omitted &&
      `${tooLong}, so this one goes without your ${state.omitted.replaceAll(",", " and ")}.`,
    isTraining &&
      (state.corpus === "own"
        ? "Your corpus and your runs stay in this browser. Readers get these settings, and choose a file of their own."
        : "Your runs stay in this browser. Readers get these settings, and train for themselves."),
    viewOf(state) === "label" &&
      "Your projects stay in this browser. Readers get the form for a new one, with the texts and types that you typed into it.",
  ].flatMap((loss) => (loss ? [loss] : []));
}
