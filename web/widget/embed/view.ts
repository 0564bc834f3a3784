import { css, html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";

import { define } from "../base/define.ts";
import { decodeState, readList } from "../base/state.ts";
import { base } from "../base/theme.ts";
import { providedModels } from "../models/models.ts";
import { opening } from "../models/opening.ts";
import { menuField, segmented, textField, tick } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { chosen, View } from "../parts/view.ts";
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
  trellis-tagger {
    --trellis-border: 1px solid var(--line);
    --trellis-padding: 1em 1em 0.25em;
  }
`;

const script = import.meta.url;
const ownFolder = script.slice(0, script.lastIndexOf("/") + 1);

/** Writes a snippet. State: `of` (the state to embed), form, site, panels, theme and readonly. */
@define("trellis-embed")
export default class EmbedView extends View {
  static override styles = [base, layout, styles];

  /** The preview's, in pixels. */
  @state() private height = 480;
  @state() private copying?: { snippet: string; outcome: string };

  readonly #observer = new ResizeObserver(([entry]) => {
    const height = Math.ceil(entry!.borderBoxSize[0]!.blockSize / 20) * 20 + 20;
    requestAnimationFrame(() => (this.height = height));
  });

  protected override firstUpdated(): void {
    this.#observer.observe(this.renderRoot.querySelector("trellis-tagger")!);
  }

  /** An embedded builder would hold a builder, and so on. */
  get #embedded(): string {
    const { of = "" } = this.state;
    return decodeState(of).view === "embed" ? "" : of;
  }

  get #embedding(): Embedding {
    const { panels, theme, readonly, site = ownFolder } = this.state;
    const given = decodeState(this.#embedded);
    // Spelt out, the defaults show what there is to edit, and outlast any change of them.
    const state = given.view ? given : { model: opening.model, text: opening.text, ...given };
    return {
      state,
      dress: { panels: state.view ? undefined : panels, theme, readonly },
      site: URL.canParse(site)
        ? site.replace(/\/?(index\.html|widget\.js)?(#.*)?$/, "/")
        : ownFolder,
    };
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
    </fieldset>`;
  }

  #cautions({ state, site }: Embedding): TemplateResult[] {
    const inUse = [state.model, ...(state.lanes?.split(/[,:]/) ?? [])];
    const local = providedModels().find((name) => inUse.includes(name));
    const cautions = [
      local &&
        `The model “${local}” exists only in this tab. Publish its file with “trellis embed”, ` +
          "and make the snippet on the page that this writes.",
      /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])[:/]/.test(site) &&
        "This address works only on your own computer. Copy dist/site to a static host, and give " +
          "that address under “Trellis is hosted at”.",
    ];
    return cautions.filter(Boolean).map((text) => html`<p class="hint"><b>Note:</b> ${text}</p>`);
  }

  async #copy(snippet: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(snippet);
      this.copying = { snippet, outcome: "Copied." };
    } catch {
      this.copying = { snippet, outcome: "This page may not copy. Select the text above instead." };
    }
  }

  #snippet(embedding: Embedding): TemplateResult {
    const form = chosen(forms, this.state.form);
    const snippet = {
      script: scriptSnippet(embedding),
      iframe: frameSnippet(embedding, this.height),
      link: frameAddress(embedding),
    }[form.id];
    return html`<div class="bar">
        ${segmented("Kind of snippet", forms, form.id, (id) => this.change({ form: id }))}
        <span class="hint">${form.hint}</span>
      </div>
      <pre class="code" tabindex="0">${snippet}</pre>
      <div class="bar">
        <button class="primary" @click=${() => this.#copy(snippet)}>Copy</button>
        <span class="hint" role="status">
          ${this.copying?.snippet === snippet ? this.copying.outcome : nothing}
        </span>
      </div>`;
  }

  override render(): TemplateResult {
    const embedding = this.#embedding;
    const { dress, state, site } = embedding;
    const set = (key: string) => (value: string) => this.change({ [key]: value || undefined });
    const onPreview = (event: Event) => {
      event.stopPropagation();
      this.change({ of: (event.target as HTMLElementTagNameMap["trellis-tagger"]).currentState });
    };
    return html`<div class="split">
      <div class="card stack">
        <p class="hint">This embeds the view that you came from, just as you left it.</p>
        ${state.view ? nothing : this.#panels()}
        ${menuField("Theme", themes, dress.theme ?? "", set("theme"))}
        ${tick("Read-only", Boolean(dress.readonly), (isOn) => set("readonly")(isOn ? "on" : ""))}
        ${textField("Trellis is hosted at", site, set("site"))}
      </div>
      <div class="stack">
        ${this.#snippet(embedding)} ${this.#cautions(embedding)}
        <h2>Preview <span class="hint">What you change here goes into the snippet.</span></h2>
        <trellis-tagger
          .state=${this.#embedded}
          .panels=${dress.panels}
          .theme=${dress.theme}
          .readonly=${Boolean(dress.readonly)}
          @trellis-state=${onPreview}
        ></trellis-tagger>
      </div>
    </div>`;
  }
}
