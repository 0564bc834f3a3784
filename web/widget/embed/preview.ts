import { css, html, LitElement, type PropertyValues } from "lit";
import { property } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";

import { define } from "../base/define.ts";
import { tell } from "../base/events.ts";
import { encodeState, type State } from "../base/state.ts";
import { base } from "../base/theme.ts";
import { type Embedding, frameAddress, scriptSnippet } from "./snippets.ts";

/**
 * Runs a snippet in a frame, which knows no more of this page's models, files and runs than a
 * reader's page would. Fires `trellis-preview` with the state after a change that is made in it,
 * and `trellis-height` with its content's height in pixels.
 */
@define("trellis-preview")
export class Preview extends LitElement {
  static override styles = [
    base,
    css`
      iframe {
        display: block;
        width: 100%;
        height: 480px;
        border: 0;
        border-radius: calc(var(--radius) * 1.5);
        /* As on a plain page, whatever the theme of this one. */
        background: white;
        color-scheme: light;
      }
    `,
  ];

  @property({ attribute: false }) embedding!: Embedding;
  /** A state with models that only this page has, and no frame could load. It is shown in place. */
  @property({ attribute: false }) local?: State;
  @property({ type: Boolean }) isScript = false;

  /** The page in the frame, or its address. */
  #source = "";
  #loads = 0;
  /** Whether the next embedding only repeats a change that was made in the frame. */
  #isEcho = false;

  protected override shouldUpdate(changes: PropertyValues<this>): boolean {
    const before = this.#source;
    const isEcho = this.#isEcho && !changes.has("isScript");
    this.#isEcho = false;
    this.#source = this.isScript
      ? `<!doctype html><html lang="en"><title>Preview</title>${scriptSnippet(this.embedding)}`
      : frameAddress(this.embedding);
    return this.#source !== before && !isEcho;
  }

  #report({ target }: Event): void {
    this.#isEcho = true;
    tell(this, "trellis-preview", (target as EventTarget & { currentState: string }).currentState);
  }

  readonly #heights = new ResizeObserver(([entry]) => {
    const height = Math.ceil(entry!.target.getBoundingClientRect().height);
    if (height > 0) requestAnimationFrame(() => tell(this, "trellis-height", height));
  });

  protected override updated(): void {
    const element = this.renderRoot.querySelector("trellis-tagger");
    this.#heights.disconnect();
    if (element) this.#heights.observe(element);
  }

  #inPlace(state: State): unknown {
    const { panels, theme = "light", readonly, guided } = this.embedding.dress;
    return html`<trellis-tagger
      .state=${encodeState(state)}
      .panels=${panels}
      theme=${theme}
      ?readonly=${Boolean(readonly)}
      ?guided=${Boolean(guided)}
      @trellis-state=${this.#report}
    ></trellis-tagger>`;
  }

  #follow(event: Event): void {
    const frame = event.target as HTMLIFrameElement;
    const page = frame.contentDocument;
    // A frame from another origin cannot be seen into.
    if (!page) return;
    page.body.style.margin = "0";
    page.addEventListener("trellis-state", (change) => this.#report(change));
    const fit = () => {
      const height = Math.ceil(page.documentElement.getBoundingClientRect().height);
      frame.style.height = `${height}px`;
      if (frame.isConnected) tell(this, "trellis-height", height);
    };
    new page.defaultView!.ResizeObserver(() => requestAnimationFrame(fit)).observe(
      page.documentElement,
    );
  }

  override render(): unknown {
    const source = this.#source;
    if (this.local) return keyed(++this.#loads, this.#inPlace(this.local));
    // A new frame each time, since a change of address would add a step to the browser's history.
    return keyed(
      ++this.#loads,
      this.isScript
        ? html`<iframe title="Preview" .srcdoc=${source} @load=${this.#follow}></iframe>`
        : html`<iframe title="Preview" src=${source} @load=${this.#follow}></iframe>`,
    );
  }
}
