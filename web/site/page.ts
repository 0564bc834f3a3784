// The page around the element: its tabs and its model menu. All that is shown is in the address's
// fragment, which a browser never sends to the server.
import { html, nothing, render } from "lit";

import { setWasmSources } from "../api/engine.ts";
import { changed, decodeState, encodeState, type State } from "../widget/base/state.ts";
import { tokens } from "../widget/base/theme.ts";
import { TrellisTagger } from "../widget/element.ts";
import { includedModels, modelChoices, withExportDefaults } from "../widget/models/catalogue.ts";
import { manifest } from "../widget/models/manifest.ts";
import { provideModel } from "../widget/models/models.ts";
import { menu } from "../widget/parts/controls.ts";

const tabs = [
  { id: "tag", name: "Tag", lead: "Type a sentence, and see how three decoders label it." },
  { id: "compare", name: "Compare", lead: "Several models on one sentence, in short lessons." },
  {
    id: "hand",
    name: "By hand",
    lead: "Type in the numbers from a blackboard or an exam, and check every step.",
  },
  { id: "train", name: "Train", lead: "Train a tagger here, in seconds, and read its mistakes." },
  { id: "embed", name: "Embed", lead: "Put any view into a course page or a slide." },
  // A one-file export has no address that another page could load it from.
].filter(({ id }) => id !== "embed" || !manifest?.files);

/** Browsers allow only so many changes of the address in a minute. */
const addressDelayMilliseconds = 350;

const tagger = new TrellisTagger();
/** How each view was left. A fragment omits a very long text, which the state keeps. */
const left = new Map<string, { state: State; fragment: string }>();
let shown = "tag";
let addressTimer: ReturnType<typeof setTimeout> | undefined;

function unpackFiles(files: Record<string, string>): void {
  const bytesOf = (name: string) => {
    const text = atob(files[name]!);
    return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  };
  setWasmSources({ tag: bytesOf("tag.wasm"), lab: bytesOf("lab.wasm") });
  for (const { id } of includedModels) provideModel(id, bytesOf(`models/${id}.trellis`));
}

function fragmentFor(view: string): string {
  const fragment = left.get(view)?.fragment ?? (view === "tag" ? "" : encodeState({ view }));
  if (view !== "embed" || shown === "embed") return fragment;
  const of = encodeState(withExportDefaults(decodeState(left.get(shown)!.fragment)));
  return encodeState({ ...decodeState(fragment), of });
}

async function chooseModel(model: string): Promise<void> {
  const state = changed(left.get("tag")!.state, { model, gold: undefined, pins: undefined });
  tagger.state = encodeState(state);
  await tagger.updateComplete;
  followElement(state);
}

function draw(): void {
  const link = ({ id, name }: (typeof tabs)[number]) =>
    html`<a href="#${fragmentFor(id)}" aria-current=${id === shown ? "page" : nothing}>${name}</a>`;
  render(tabs.map(link), document.querySelector("nav")!);

  const { model = includedModels[0]?.id ?? "" } = left.get(shown)!.state;
  const models = menu("Model", modelChoices(model), model, (id) => void chooseModel(id));
  const lead = html`<p>${tabs.find(({ id }) => id === shown)?.lead}</p>
    ${shown === "tag" ? html`<label>Model ${models}</label>` : nothing}`;
  render(lead, document.getElementById("lead")!);
  document.body.dataset.view = shown;
}

function remember(state: State, fragment: string): void {
  clearTimeout(addressTimer);
  shown = state.view ?? "tag";
  left.set(shown, { state, fragment });
  draw();
}

function followAddress(): void {
  const fragment = location.hash.slice(1);
  const known = [...left.values()].find((entry) => entry.fragment === fragment);
  const state = known?.state ?? withExportDefaults(decodeState(fragment));
  tagger.state = encodeState(state);
  remember(state, fragment);
}

/** What starts afresh is a step in the history, so that Back undoes it. An edit is not. */
function isFreshStart(before: State, after: State): boolean {
  const isReset = ["labels", "lanes", "text"].some((key) => key in before && !(key in after));
  return isReset || ["view", "example", "preset"].some((key) => before[key] !== after[key]);
}

function followElement(state: State): void {
  const [before, fragment] = [left.get(shown)!, tagger.currentState];
  const write = (written: string) => history.replaceState(null, "", `#${written}`);
  tagger.state = fragment;
  remember(state, fragment);
  if (isFreshStart(before.state, state)) {
    write(before.fragment);
    history.pushState(null, "", `#${fragment}`);
    scrollTo(0, 0);
  } else {
    addressTimer = setTimeout(() => write(fragment), addressDelayMilliseconds);
  }
}

document.adoptedStyleSheets = [tokens.styleSheet!];
if (manifest?.files) unpackFiles(manifest.files);
followAddress();
addEventListener("hashchange", followAddress);
tagger.addEventListener("trellis-state", ({ detail }) => followElement(detail));
document.querySelector("main")!.append(tagger);
