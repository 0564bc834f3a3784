// The page around the element: its tabs and its model menu. All that is shown is in the address's
// fragment, which a browser never sends to the server.
import { html, nothing, render } from "lit";

import { setWasmSources } from "../api/engine.ts";
import { offerUndo } from "../widget/base/history.ts";
import { changed, encodeState, type State, viewOf } from "../widget/base/state.ts";
import { Store } from "../widget/base/storage.ts";
import { tokens } from "../widget/base/theme.ts";
import { TrellisTagger } from "../widget/element.ts";
import { includedModels, modelChoices, withExportDefaults } from "../widget/models/catalogue.ts";
import { manifest } from "../widget/models/manifest.ts";
import { provideModel } from "../widget/models/models.ts";
import { menu } from "../widget/parts/controls.ts";
import { quote } from "../widget/parts/marks.ts";
import { fragmentOf, Places } from "./places.ts";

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

const tagger = new TrellisTagger();
// Each export on a host has a folder, or a file, of its own.
tagger.storage = new Store(`page ${location.pathname.replace(/index\.html$/, "")}`);
const places = new Places(tagger.storage, describe);
let shown: State = {};

function describe(state: State): string {
  const name = tabs.find(({ id }) => id === viewOf(state))?.name ?? viewOf(state);
  return `Your work in ${name}${state.text ? `: ${quote(state.text)}` : ""}`;
}

function unpackFiles(files: Record<string, string>): void {
  const bytesOf = (name: string) => {
    const text = atob(files[name]!);
    return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  };
  setWasmSources({ tag: bytesOf("tag.wasm"), lab: bytesOf("lab.wasm") });
  for (const { id } of includedModels) provideModel(id, bytesOf(`models/${id}.trellis`));
}

function fragmentFor(view: string): string {
  if (view !== "embed" || viewOf(shown) === "embed") return view === "tag" ? "" : `view=${view}`;
  return encodeState({ ...places.latest(view)?.state, view, of: fragmentOf(shown) });
}

function chooseModel(model: string): void {
  followElement(changed(shown, { model, gold: undefined, pins: undefined }));
  tagger.state = encodeState(shown);
}

function draw(): void {
  const view = viewOf(shown);
  const link = ({ id, name }: (typeof tabs)[number]) =>
    html`<a href="#${fragmentFor(id)}" aria-current=${id === view ? "page" : nothing}>${name}</a>`;
  render(tabs.map(link), document.querySelector("nav")!);

  const { model = includedModels[0]?.id ?? "" } = shown;
  const models = menu("Model", modelChoices(model), model, chooseModel);
  const lead = html`<p>${tabs.find(({ id }) => id === view)?.lead}</p>
    ${view === "tag" ? html`<label>Model ${models}</label>` : nothing}`;
  render(lead, document.getElementById("lead")!);
  document.body.dataset.view = view;
}

/** The page keeps one state of each view, so another that takes its place must leave a way back. */
function offerEarlierWork(name: string): void {
  const before = places.own(viewOf(shown))?.state;
  const isReplaced =
    before && viewOf(shown) !== "embed" && fragmentOf(before) !== fragmentOf(shown);
  if (isReplaced) void tagger.updateComplete.then(() => offerUndo(tagger, { name, before }));
}

function followAddress(): void {
  const { state, isLink } = places.arrive();
  shown = withExportDefaults(state);
  tagger.state = encodeState(shown);
  if (isLink) offerEarlierWork("Opened this link in place of your earlier work");
  draw();
}

/** What starts afresh is a step in the history, so that Back undoes it. An edit is not. */
function isFreshStart(before: State, after: State): boolean {
  const isReset = ["labels", "lanes", "text"].some((key) => key in before && !(key in after));
  return isReset || ["view", "example", "preset"].some((key) => before[key] !== after[key]);
}

function followElement(state: State): void {
  const before = shown;
  shown = state;
  if (viewOf(before) !== viewOf(state))
    offerEarlierWork("Opened this in place of your earlier work");
  if (isFreshStart(before, state)) {
    places.advance(state);
    scrollTo(0, 0);
  }
  places.keep(state);
  draw();
}

document.adoptedStyleSheets = [tokens.styleSheet!];
if (manifest?.files) unpackFiles(manifest.files);
void places.load().then(() => {
  followAddress();
  // Unlike `hashchange`, this also comes between two steps whose addresses are the same.
  addEventListener("popstate", followAddress);
  tagger.addEventListener("trellis-state", ({ detail }) => followElement(detail));
  document.querySelector("main")!.append(tagger);
});
