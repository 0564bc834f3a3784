import type { ReactiveController, ReactiveElement } from "lit";

/** The width that an element has, and its font. It redraws the element when the width changes. */
export class Room implements ReactiveController {
  /** 0 until it is known. */
  width = 0;
  fontSize = 16;
  fontFamily = "sans-serif";
  readonly #host: ReactiveElement;
  readonly #observer = new ResizeObserver(([entry]) => {
    // Redrawing changes the height, which may not happen while observers are being told.
    if (entry!.contentRect.width !== this.width) requestAnimationFrame(() => this.#measure());
  });

  constructor(host: ReactiveElement) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    this.#measure();
    this.#observer.observe(this.#host);
  }

  hostDisconnected(): void {
    this.#observer.disconnect();
  }

  #measure(): void {
    const { width, fontSize, fontFamily } = getComputedStyle(this.#host);
    this.width = parseFloat(width) || 0;
    this.fontSize = parseFloat(fontSize);
    this.fontFamily = fontFamily;
    this.#host.requestUpdate();
  }
}
