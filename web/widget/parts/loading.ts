import { html, LitElement, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";

import type { DownloadProgress } from "../../api/engine.ts";
import { labListeners } from "../../api/modules.ts";
import { define } from "../base/define.ts";
import { fileSize } from "../base/numbers.ts";
import { base } from "../base/theme.ts";

/** A progress bar. While the lab module is on its way, that is what it shows. */
@define("trellis-loading")
export class Loading extends LitElement {
  static override styles = base;

  @property() label = "Loading";
  /** How far the wait's own download is, if it has one. */
  @property({ attribute: false }) download?: DownloadProgress;
  @state() private labDownload?: DownloadProgress;

  readonly #onLab = (progress?: DownloadProgress) => (this.labDownload = progress);

  override connectedCallback(): void {
    super.connectedCallback();
    labListeners.add(this.#onLab);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    labListeners.delete(this.#onLab);
  }

  override render(): TemplateResult {
    const { loaded, total } = this.labDownload ?? this.download ?? {};
    const sizes = [loaded, total].flatMap((bytes) => (bytes ? fileSize(bytes) : [])).join(" of ");
    return html`<label class="bar hint">
      <progress max=${total ?? nothing} value=${total ? loaded : nothing}></progress>
      ${this.labDownload ? "Loading the engine" : this.label}${sizes && `: ${sizes}`}
    </label>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-loading": Loading;
  }
}
