import "./preview.ts";

import { css, html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";

import { define } from "../base/define.ts";
import { changed, decodeState, readList, type State, viewOf } from "../base/state.ts";
import { base } from "../base/theme.ts";
import { withExportDefaults } from "../models/catalogue.ts";
import { providedModels } from "../models/models.ts";
import { opening } from "../models/opening.ts";
import { downloadForReaders, publishedName } from "../models/publishing.ts";
import { menuField, segmented, textField, tick } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { problem } from "../parts/problem.ts";
import { chosen, View } from "../parts/view.ts";
import { carried, localModels, losses } from "./carried.ts";
import { folderOf, hostingCaution, originOf, ownFolder } from "./hosting.ts";
import { type Embedding, frameAddress, frameSnippet, scriptSnippet } from "./snippets.ts";

const forms = [
  { id: "script", name: "Script", hint: "For your own pages, Quarto and reveal.js." },
  {
    id: "iframe",
    name: "Iframe",
    hint: "For sites that strip scripts, such as Moodle and Canvas.",
  },
  { id: "link", name: "Link", hint: "Opens this view alone, for sites that ask for an address." },
] as const;

const themes = [
  { id: "", name: "As the page" },
  { id: "auto", name: "As the reader’s system" },
  { id: "light", name: "Light" },
  { id: "dark", name: "Dark" },
];

const panels = Object.entries({
  text: "Text box",
  highlights: "Highlights",
  decoders: "Decoders",
  why: "Reasons",
  trellis: "Trellis",
  nbest: "Best paths",
  gold: "Gold labels",
  files: "Files",
});

const styles = css`
  .ticks {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }
  h2 {
    margin-top: 0.5em;
  }
  h2 .hint {
    font-size: 0.73em;
    font-weight: normal;
  }
  .card {
    background: var(--panel);
  }
  pre {
    max-height: 14em;
    margin: 0;
    padding: 0.8em 1em;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    user-select: all;
  }
  .caution {
    padding: 0.5em 0.75em;
    border-inline-start: 3px solid var(--greedy);
    background: color-mix(in srgb, var(--greedy) 9%, var(--paper));
    font-size: 0.9em;
    overflow-wrap: anywhere;
  }
  .needs {
    margin: 0;
    padding-inline-start: 1.2em;
    overflow-wrap: anywhere;
  }
`;

type Form = (typeof forms)[number];

function caution(text: unknown, remedy: unknown = nothing): unknown {
  return text ? html`<div class="caution bar"><span>${text}</span>${remedy}</div>` : nothing;
}

/** What the two hosts must allow. Neither can be seen from here. */
function needs({ id }: Form, site: string): unknown {
  const origin = originOf(site);
  const source = origin ?? "'self'";
  if (id === "link") return nothing;
  const policy =
    id === "script"
      ? `script-src ${source} 'wasm-unsafe-eval'; connect-src ${source}`
      : `frame-src ${source}`;
  const header = html`<li>
    If your page is not on ${origin}, that host must send
    <code>Access-Control-Allow-Origin: *</code>. Where it cannot, use the iframe.
  </li>`;
  return html`<ul class="needs hint">
    ${id === "script" && origin ? header : nothing}
    <li>If your page has a Content Security Policy, it must allow <code>${policy}</code>.</li>
  </ul>`;
}

/**
 * Writes a snippet. State: `of` (the state to embed), form, site, and the keys of Dress; and from
 * Label, the model that it `made` and its `project`.
 */
@define("trellis-embed")
export default class EmbedView extends View {
  static override styles = [base, layout, styles];

  /** For the iframe, in pixels. */
  @state() private height = 480;
  @state() private copying?: { snippet: string; outcome: string };
  @state() private downloadError: unknown;

  /** Each snippet gets a name of its own, so that two on one host do not share their readers' work. */
  readonly #newStore = Math.random().toString(36).slice(2, 8);

  /** The state of the view that the user came from. */
  get #embedded(): State {
    const given = decodeState(this.state.of ?? "");
    // An embedded builder would hold a builder, and so on.
    const state = withExportDefaults(viewOf(given) === "embed" ? {} : given);
    // Spelt out, the defaults show what there is to edit, and outlast any change of them.
    return viewOf(state) === "tag" ? { model: opening.model, text: opening.text, ...state } : state;
  }

  /** Labelling and exercises are long work, so a snippet keeps them unless it is told not to. */
  get #store(): string | undefined {
    const { store } = this.state;
    if (store === "off") return undefined;
    const isLongWork = ["label", "exercise"].includes(viewOf(this.#embedded));
    return store ?? (isLongWork ? this.#newStore : undefined);
  }

  #embedding(site: string): Embedding {
    const { panels, guided, theme, readonly } = this.state;
    const store = this.#store;
    const state = carried(this.#embedded, site);
    const dress = { ...(viewOf(state) === "tag" && { panels, guided }), theme, readonly, store };
    return { state, dress, site };
  }

  #panels(): TemplateResult {
    const all = panels.map(([id]) => id);
    const shown = this.state.panels ? readList(this.state.panels) : all;
    const toggle = (panel: string, isOn: boolean) => {
      const next = all.filter((id) => (id === panel ? isOn : shown.includes(id)));
      // No panels at all would mean every panel.
      if (next.length === 0) this.requestUpdate();
      else this.change({ panels: next.length < all.length ? next.join(" ") : undefined });
    };
    return html`<fieldset>
      <legend>Panels</legend>
      <div class="ticks">
        ${panels.map(([id, name]) => tick(name, shown.includes(id), (isOn) => toggle(id, isOn)))}
      </div>
      ${tick("Explain the terms", Boolean(this.state.guided), (isOn) => this.change({ guided: isOn ? "on" : undefined }))}
    </fieldset>`;
  }

  #missingModel(model: string): unknown {
    const file = `${publishedName(model)}.trellis`;
    const save = () =>
      downloadForReaders(model).catch((error: unknown) => (this.downloadError = error));
    return caution(
      `The model “${model}” is not on the host, so readers will get an error until you put ${file} ` +
        "into the folder “models” there.",
      providedModels().includes(model)
        ? html`<button @click=${save}>Download ${file}</button>`
        : nothing,
    );
  }

  async #copy(snippet: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(snippet);
      this.copying = { snippet, outcome: "Copied." };
    } catch {
      this.copying = { snippet, outcome: "This page may not copy. Select the text above instead." };
    }
  }

  #snippet(form: Form, site: string): TemplateResult {
    const embedding = this.#embedding(site);
    // The preview stores nothing, and so lacks the line that lists what is stored.
    const height = this.height + (embedding.dress.store ? 40 : 0);
    const snippet = {
      script: scriptSnippet(embedding),
      iframe: frameSnippet(embedding, height),
      link: frameAddress(embedding),
    }[form.id];
    return html`<pre class="code" tabindex="0">${snippet}</pre>
      <div class="bar">
        <button class="primary" @click=${() => this.#copy(snippet)}>Copy</button>
        <span class="hint" role="status">
          ${this.copying?.snippet === snippet ? this.copying.outcome : nothing}
        </span>
      </div>
      ${needs(form, site)}`;
  }

  /** A widget has no tabs to go back by. */
  #wayBack(): unknown {
    const { project, made } = this.state;
    if (!project || made !== this.#embedded.model) return nothing;
    return html`<button @click=${() => this.replace({ view: "label", project })}>
      ← Back to Label
    </button>`;
  }

  #settings(form: Form, site?: string): TemplateResult {
    const { theme = "", readonly, site: typed = ownFolder } = this.state;
    const set = (key: string) => (value: string) => this.change({ [key]: value || undefined });
    const setStore = (isOn: boolean) => set("store")(isOn ? this.#newStore : "off");
    return html`<div class="card stack">
      ${this.#wayBack()}
      <p class="hint">This embeds the view that you came from, just as you left it.</p>
      ${viewOf(this.#embedded) === "tag" ? this.#panels() : nothing}
      ${menuField("Theme", themes, theme, set("theme"))}
      ${tick("Read-only", Boolean(readonly), (isOn) => set("readonly")(isOn ? "on" : ""))}
      ${tick("Keep readers’ work in their browsers", Boolean(this.#store), setStore)}
      ${textField("Trellis is hosted at", typed, set("site"))}
      ${
        site === undefined
          ? problem("That is no web address. Write it as example.org/trellis, or as /trellis/.")
          : caution(hostingCaution(site, form.id === "link"))
      }
    </div>`;
  }

  override render(): TemplateResult {
    const form = chosen(forms, this.state.form);
    const site = folderOf(this.state.site ?? ownFolder);
    // The preview runs this site's files, since the host may not have them yet, and stores nothing.
    const previewed = this.#embedding(ownFolder);
    previewed.dress.store = undefined;
    const local = localModels(this.#embedded);
    const isHere = local.length > 0 && local.every((model) => providedModels().includes(model));
    const note = isHere
      ? "This is what readers will get, once the model is on the host."
      : "This is the snippet, running.";
    const onHeight = ({ detail }: CustomEvent<number>) =>
      (this.height = Math.ceil(detail / 20) * 20 + 20);
    return html`<div class="split">
      ${this.#settings(form, site)}
      <div class="stack">
        <div class="bar">
          ${segmented("Kind of snippet", forms, form.id, (id) => this.change({ form: id }))}
          <span class="hint">${form.hint}</span>
        </div>
        ${losses(this.#embedded).map((loss) => caution(loss))}
        ${local.map((model) => this.#missingModel(model))} ${problem(this.downloadError)}
        ${site === undefined ? nothing : this.#snippet(form, site)}
        <h2>
          Preview
          <span class="hint">${note} What you change here goes into it.</span>
        </h2>
        <trellis-preview
          .embedding=${previewed}
          .local=${isHere ? changed(this.#embedded, { project: undefined }) : undefined}
          .isScript=${form.id === "script"}
          @trellis-preview=${({ detail }: CustomEvent<string>) => this.change({ of: detail })}
          @trellis-height=${onHeight}
        ></trellis-preview>
      </div>
    </div>`;
  }
}
