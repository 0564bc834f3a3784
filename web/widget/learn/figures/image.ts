// A picture that the reader draws, spoilt by noise and recovered by belief propagation.
import { css, html, svg } from "lit";

import { workLesson } from "../../../api/engine.ts";
import { count } from "../../base/numbers.ts";
import type { State } from "../../base/state.ts";
import { segmented } from "../../parts/controls.ts";
import { type Lesson, numberIn, type Panel, slider } from "../lesson.ts";

const side = 20;
const noise = { name: "noise", least: 1, most: 45 };
const agreement = { name: "agreement", least: 0, most: 3, step: 0.1 };

const shapes: Record<string, (x: number, y: number) => boolean> = {
  Ring: (x, y) => Math.abs(Math.hypot(x - 9.5, y - 9.5) - 6) < 2.3,
  Lines: (_, y) => y % 4 === 1,
  Blank: () => false,
};

interface Cleaned {
  pixels: number[];
  noisy: number[];
  cleaned: number[];
}

const styles = css`
  .pictures {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: 0 clamp(0.4em, 2cqi, 1.2em);
    max-width: 40em;
  }
  svg {
    outline: 1px solid var(--line);
    fill: var(--ink);
    shape-rendering: crispEdges;
  }
  .drawn {
    cursor: crosshair;
    touch-action: none;
  }
`;

/** The state's `picture` names a shape, or has a digit for each pixel. */
function pixelsOf({ picture = "" }: State): number[] {
  const shape = Object.hasOwn(shapes, picture) && shapes[picture];
  return Array.from({ length: side * side }, (_, at) =>
    Number(shape ? shape(at % side, Math.floor(at / side)) : picture[at] === "1"),
  );
}

export function wrongPixels(pixels: readonly number[], other: readonly number[]): number {
  return pixels.filter((pixel, at) => pixel !== other[at]).length;
}

/** Whether the stroke under way inks or erases: the opposite of the pixel where it began. */
let brush = 1;

function paint(event: PointerEvent, { state, change }: Panel): void {
  if (event.buttons !== 1) return;
  const { left, top, width } = (event.currentTarget as Element).getBoundingClientRect();
  const place = [event.clientX - left, event.clientY - top].map((at) =>
    Math.floor((at / width) * side),
  );
  if (place.some((at) => at < 0 || at >= side)) return;
  const [pixels, at] = [pixelsOf(state), place[1]! * side + place[0]!];
  if (event.type === "pointerdown") brush = 1 - pixels[at]!;
  // A brush of one pixel would draw lines too thin to survive.
  const isUnder = (other: number) =>
    Math.abs((other % side) - place[0]!) <= 1 &&
    Math.abs(Math.floor(other / side) - place[1]!) <= 1;
  change({ picture: pixels.map((pixel, other) => (isUnder(other) ? brush : pixel)).join("") });
}

function picture(name: string, pixels: readonly number[], note: string, panel?: Panel) {
  const squares = pixels.map((pixel, at) =>
    pixel ? `M${at % side} ${Math.floor(at / side)}h1v1h-1z` : "",
  );
  const onPointer = panel && ((event: PointerEvent) => paint(event, panel));
  return html`<div>
    <svg
      class=${panel ? "drawn" : ""}
      viewBox="0 0 ${side} ${side}"
      role="img"
      aria-label=${name}
      @pointerdown=${onPointer}
      @pointermove=${onPointer}
    >
      ${svg`<path d=${squares.join("")} />`}
    </svg>
    <p class="hint"><b>${name}</b><br />${note}</p>
  </div>`;
}

const lesson: Lesson<Cleaned> = {
  defaults: { picture: "Ring", noise: "15", agreement: "1" },
  styles,
  async compute(state) {
    const pixels = pixelsOf(state);
    const { noisy, beliefs } = await workLesson("cleanImage", {
      pixels,
      width: side,
      noise: numberIn(state, noise) / 100,
      agreement: numberIn(state, agreement),
      seed: 1,
    });
    return { pixels, noisy, cleaned: beliefs.map((belief) => Number(belief > 0.5)) };
  },
  controls(panel) {
    const choices = Object.keys(shapes).map((id) => ({ id, name: id }));
    const choose = (id: string) => panel.change({ picture: id });
    return html`<div>${segmented("Picture", choices, panel.state.picture ?? "", choose)}</div>
      ${slider("Noise, in %", noise, panel, "tint-emission")}
      ${slider("Reward for agreeing", agreement, panel, "tint-transition")}`;
  },
  draw({ pixels, noisy, cleaned }, panel) {
    const wrong = (other: number[]) => `${count(wrongPixels(pixels, other), "pixel")} wrong`;
    return html`<div class="pictures">
      ${picture("Original", pixels, "Draw on it", panel)}
      ${picture("Observed", noisy, wrong(noisy))} ${picture("Recovered", cleaned, wrong(cleaned))}
    </div>`;
  },
};

export default lesson;
