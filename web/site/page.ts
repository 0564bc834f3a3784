// The page around the element: its tabs, examples and model menu. All that is shown is in the address's
// fragment, which a browser never sends to the server.
import { html, nothing, render, type TemplateResult } from "lit";

import { setWasmSources } from "../api/engine.ts";
import { offerUndo } from "../widget/base/history.ts";
import { encodeState, forLink, longestInLink, type State, viewOf } from "../widget/base/state.ts";
import { Store } from "../widget/base/storage.ts";
import { tokens } from "../widget/base/theme.ts";
import { TrellisTagger } from "../widget/element.ts";
import { includedModels, modelChoices, withExportDefaults } from "../widget/models/catalogue.ts";
import { manifest } from "../widget/models/manifest.ts";
import { providedModels, provideModel, restoreModels } from "../widget/models/models.ts";
import { opening } from "../widget/models/opening.ts";
import { menu } from "../widget/parts/controls.ts";
import { quote } from "../widget/parts/marks.ts";
import { toSentence } from "../widget/tag/context.ts";
import { readSettings } from "../widget/tag/settings.ts";
import { examples } from "./examples.ts";
import { fragmentOf, Places } from "./places.ts";
import { groups, type Tab, tabs } from "./tabs.ts";

const tagger = Object.assign(new TrellisTagger(), {
  guided: true,
  theme: "auto",
  suggestsPatterns: !manifest,
});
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
  // A widget has no patterns unless it is told, and the opening text needs none.
  const { isSuggested, patterns, text } = readSettings(shown, tagger.suggestsPatterns);
  const isImplied = viewOf(shown) === "tag" && isSuggested && text !== opening.text;
  const of = fragmentOf(isImplied ? { ...shown, patterns } : shown);
  return encodeState({ ...places.latest(view)?.state, view, of });
}

function hasOwnText({ text = opening.text }: State): boolean {
  return text !== "" && !examples.some((example) => example.text === text);
}

function tagControls(): TemplateResult {
  const { model = includedModels[0]?.id ?? "", text = opening.text } = shown;
  const button = (example: (typeof examples)[number]) => {
    const changes = { ...toSentence(0), ...example.needs, text: example.text };
    const open = () =>
      tagger.change(
        changes,
        hasOwnText(shown) ? "Opened an example in place of your text" : undefined,
      );
    return html`<button aria-pressed=${example.text === text} @click=${open}>
      ${example.name}
    </button>`;
  };
  // An export's models may be for any language or task.
  return html`<div class="examples" role="group" aria-label="Examples" ?hidden=${Boolean(manifest)}>
      Try ${examples.map(button)}
    </div>
    <label
      >Model
      ${menu("Model", modelChoices(model), model, (id) => tagger.change({ model: id }))}</label
    >`;
}

/** The address is the page's link, so what it lacks is said before anyone copies it. */
function linkWarning(state: State): string {
  const linked = forLink(state);
  const { model = "" } = state;
  const isOwnModel =
    providedModels().includes(model) && !includedModels.some(({ id }) => id === model);
  const limit = longestInLink.toLocaleString("en");
  const lacks = [
    linked !== state &&
      `your ${linked.omitted!.replaceAll(",", " and ")} (over ${limit} characters)`,
    isOwnModel && "your own model",
  ].filter(Boolean);
  return lacks.length > 0
    ? `A link to this page cannot hold ${lacks.join(" or ")}. To share that, send it as a file.`
    : "";
}

function draw(): void {
  const view = viewOf(shown);
  // Embed's link holds the text, and so is brought up to date only when it is about to be used.
  const link = ({ id, name }: Tab) => {
    const refresh = ({ target }: Event) =>
      ((target as HTMLAnchorElement).href = `#${fragmentFor(id)}`);
    return html`<a
      href="#${fragmentFor(id)}"
      aria-current=${id === view ? "page" : nothing}
      @focus=${refresh}
      @click=${refresh}
      >${name}</a
    >`;
  };
  const group = ([name, own]: [string, Tab[]]) =>
    html`<div role="group" aria-label=${name}>
      ${own.map(link)}${name === "Build" && !manifest ? html`<a href="manual/">Manual</a>` : nothing}
    </div>`;
  render(Object.entries(groups).map(group), document.querySelector("nav")!);
  const lead = html`<p>${tabs.find(({ id }) => id === view)?.lead}</p>
    ${view === "tag" ? tagControls() : nothing}
    <p class="link-warning" aria-live="polite">${linkWarning(shown) || nothing}</p>`;
  render(lead, document.getElementById("lead")!);
  document.body.dataset.view = view;
}

/** Whether all that has changed is the user's own text, of which the page itself shows nothing. */
function isTyping(before: State, after: State): boolean {
  return (
    hasOwnText(before) &&
    hasOwnText(after) &&
    before.model === after.model &&
    before.view === after.view &&
    linkWarning(before) === linkWarning(after)
  );
}

/** The page keeps one state of each view, so another that takes its place must leave a way back. */
function offerEarlierWork(name: string): void {
  const before = places.own(viewOf(shown))?.state;
  // A place in Learn is no work. A change to one of its figures, whose name has a dot, is.
  const isWork =
    viewOf(shown) !== "learn" ||
    Object.keys(before ?? {})
      .join()
      .includes(".");
  const isReplaced =
    before && isWork && viewOf(shown) !== "embed" && fragmentOf(before) !== fragmentOf(shown);
  if (isReplaced) void tagger.updateComplete.then(() => offerUndo(tagger, { name, before }));
}

function followAddress(): void {
  const { state, isLink, isKept } = places.arrive();
  // The opening example's trellis is built into the page. Any other needs the larger engine.
  const isFirstScreen = !manifest && !isKept && Object.keys(state).length === 0;
  shown = isFirstScreen ? { open: "trellis" } : withExportDefaults(state);
  tagger.state = encodeState(shown);
  if (isLink) offerEarlierWork("Opened this link in place of your earlier work");
  draw();
}

/** What starts afresh is a step in the history, so that Back undoes it. An edit is not. */
function isFreshStart(before: State, after: State): boolean {
  const isReset = ["labels", "lanes", "text"].some((key) => key in before && !(key in after));
  const steps = ["view", "example", "preset", "chapter", "figure"];
  return isReset || steps.some((key) => before[key] !== after[key]);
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
  if (!isTyping(before, state)) draw();
}

document.adoptedStyleSheets = [tokens.styleSheet!];
if (manifest?.files) unpackFiles(manifest.files);
void Promise.all([places.load(), restoreModels(tagger.storage)]).then(() => {
  followAddress();
  // Unlike `hashchange`, this also comes between two steps whose addresses are the same.
  addEventListener("popstate", followAddress);
  tagger.addEventListener("trellis-state", ({ detail }) => followElement(detail));
  document.querySelector("main")!.append(tagger);
});
