// How many paths a trellis has, beside how many links.
import { css, html, svg } from "lit";

import { type Lesson, numberIn, slider } from "../lesson.ts";

const labelCount = { name: "labels", least: 2, most: 50 };
const tokenCount = { name: "tokens", least: 2, most: 30 };
const pathsPerSecond = 1e9;

interface Sizes {
  labels: number;
  tokens: number;
  paths: number;
  links: number;
  /** To list the paths. */
  time: string;
}

function duration(seconds: number): string {
  const units = { year: 31_557_600, day: 86_400, hour: 3600, minute: 60, second: 1 };
  const [unit, size] = Object.entries(units).find(([, length]) => seconds >= length) ?? [];
  if (!unit) return "under a second";
  const notation = seconds / size! < 1e15 ? "compact" : "scientific";
  const form = { notation, compactDisplay: "long", maximumSignificantDigits: 2 } as const;
  const amount = (seconds / size!).toLocaleString("en", form);
  return `${amount} ${unit}${amount === "1" ? "" : "s"}`;
}

function large(amount: number) {
  if (amount < 1e12) return amount.toLocaleString("en");
  const [digits, power] = amount.toExponential(1).split("e+");
  return html`${digits} × 10<sup>${power}</sup>`;
}

function picture({ labels, tokens }: Sizes, room: number) {
  const [width, height] = [Math.min(room, 90 * tokens), 130];
  // More rows than these would be a blur.
  const rows = [...Array(Math.min(labels, 10)).keys()];
  const columns = [...Array(tokens).keys()];
  const place = (column: number, row: number) =>
    `${6 + ((width - 12) * column) / (tokens - 1)} ${6 + ((height - 12) * row) / (rows.length - 1)}`;
  const links = columns
    .slice(1)
    .flatMap((at) =>
      rows.flatMap((from) => rows.map((to) => `M${place(at - 1, from)}L${place(at, to)}`)),
    );
  const cells = columns.flatMap((at) => rows.map((row) => `M${place(at, row)}h0`));
  const one = columns.map((at) => place(at, ((at * (at + 1)) / 2) % rows.length));
  return html`<svg
    width=${width}
    height=${height}
    role="img"
    aria-label="A trellis, with one path marked"
  >
    ${svg`<path class="links" d=${links.join("")} stroke-opacity=${1.6 / rows.length} />
      <path class="one" d="M${one.join("L")}" />
      <path class="cells" d=${cells.join("")} />`}
  </svg>`;
}

const lesson: Lesson<Sizes> = {
  defaults: {},
  styles: css`
    path {
      fill: none;
      stroke-linecap: round;
    }
    .links {
      stroke: var(--transition);
    }
    .cells {
      stroke: var(--emission);
      stroke-width: 8;
    }
    .one {
      stroke: var(--ink);
      stroke-width: 3;
    }
  `,
  compute(state) {
    const [labels, tokens] = [numberIn(state, labelCount), numberIn(state, tokenCount)];
    const [paths, links] = [labels ** tokens, (tokens - 1) * labels ** 2];
    return Promise.resolve({
      labels,
      tokens,
      paths,
      links,
      time: duration(paths / pathsPerSecond),
    });
  },
  controls: (panel) => [
    slider("Labels, L", labelCount, panel),
    slider("Tokens, T", tokenCount, panel),
  ],
  draw: (sizes, { width }) =>
    html`${picture(sizes, width)}
      <p role="status">
        This trellis has <b class="tint-transition">${large(sizes.links)} links</b> and
        <b>${large(sizes.paths)} paths</b>. At a billion paths a second, listing them takes
        ${sizes.time}.
      </p>`,
};

export default lesson;
