// Redraws what an element shows, HTML or SVG, as one plain SVG file. The browser has already laid
// it out, so each box becomes a <rect> and each line of text a <text> where it stands. Slide
// programs read that, whereas they drop <foreignObject>, style sheets and newer colour notations.

const svgNamespace = "http://www.w3.org/2000/svg";
const margin = 12;
const sides = ["top", "right", "bottom", "left"] as const;
const fontProperties = ["font-family", "font-size", "font-weight", "font-style"];
const drawingProperties = [
  ...fontProperties,
  ...["stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-opacity"],
  ...["fill-opacity", "opacity", "text-anchor", "dominant-baseline"],
];

type Attributes = Record<string, string | number>;

/** The children as they are shown: through shadow roots and slots. */
function shownChildren(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) return element.assignedNodes({ flatten: true });
  return Array.from((element.shadowRoot ?? element).childNodes);
}

function shownElements(element: Element): Element[] {
  const children = shownChildren(element).filter((child) => child instanceof Element);
  return [element, ...children.flatMap(shownElements)];
}

/** A text node's lines, each with the box that it fills. */
function linesOf(node: Text): { text: string; box: DOMRect }[] {
  const range = document.createRange();
  const boxOf = (start: number, end: number) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return range.getBoundingClientRect();
  };
  const lines: { start: number; end: number; top: number }[] = [];
  const add = (start: number, end: number) => {
    const { top } = boxOf(start, end);
    const last = lines.at(-1);
    if (last && Math.abs(last.top - top) < 2) last.end = end;
    else lines.push({ start, end, top });
  };
  for (const { index: start, 0: word } of node.data.matchAll(/\S+/g)) {
    boxOf(start, start + word.length);
    // A word may itself be broken over lines: at a hyphen, or anywhere if it is long or Chinese.
    const pieces = range.getClientRects().length > 1 ? /.\p{M}*/gu : /.+/gu;
    for (const { index, 0: piece } of word.matchAll(pieces))
      add(start + index, start + index + piece.length);
  }
  return lines.map(({ start, end }) => ({
    text: node.data.slice(start, end).replace(/\s+/g, " "),
    box: boxOf(start, end),
  }));
}

class Drawing {
  readonly #root = document.createElementNS(svgNamespace, "svg");
  readonly #pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  readonly #colours = new Map<string, string>();
  readonly #bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

  draw(element: Element): void {
    const style = getComputedStyle(element);
    if (style.display === "none" || element.matches(".hidden, .unsaved")) return;
    if (element instanceof SVGSVGElement) {
      this.#copySvg(element);
      return;
    }
    // All of its content is drawn, so a box that scrolls must grow around that.
    const hidden = style.overflowY === "auto" ? element.scrollHeight - element.clientHeight : 0;
    for (const { x, y, width, height } of element.getClientRects())
      this.#drawBox(new DOMRect(x, y, width, height + hidden), style);
    if (element instanceof HTMLInputElement) {
      this.#drawText(element.value, element.getBoundingClientRect(), style);
    }
    for (const child of shownChildren(element)) {
      if (child instanceof Element) this.draw(child);
      if (!(child instanceof Text)) continue;
      for (const { text, box } of linesOf(child)) this.#drawText(text, box, style);
    }
  }

  finish(background: string): string {
    const { left, top, right, bottom } = this.#bounds;
    const [x, y] = [left - margin, top - margin];
    const [width, height] = [right - x + margin, bottom - y + margin];
    this.#root.prepend(this.#add("rect", { x, y, width, height, fill: this.#plain(background) }));
    this.#set(this.#root, { viewBox: `${x} ${y} ${width} ${height}`, width, height });
    // XML has no way to write most control characters, which a pasted text may hold.
    return new XMLSerializer().serializeToString(this.#root).replace(/\p{Cc}/gu, " ");
  }

  #drawBox(box: DOMRect, style: CSSStyleDeclaration): void {
    const { x, y, width, height, right, bottom } = box;
    const fill = this.#plain(style.backgroundColor);
    const borders = sides.map((side) => ({
      stroke: this.#plain(style.getPropertyValue(`border-${side}-color`)),
      "stroke-width": parseFloat(style.getPropertyValue(`border-${side}-width`)),
      "stroke-dasharray": style.getPropertyValue(`border-${side}-style`) === "dashed" ? 4 : "none",
    }));
    const isOutlined = borders.every((border) => border["stroke-width"] > 0);
    if (fill !== "none" || isOutlined) {
      const rx = Math.min(parseFloat(style.borderTopLeftRadius), height / 2);
      this.#add("rect", { x, y, width, height, rx, fill, ...(isOutlined && borders[0]) }, box);
    }
    if (isOutlined) return;
    const corners = [`${x} ${y}`, `${right} ${y}`, `${right} ${bottom}`, `${x} ${bottom}`];
    borders.forEach((border, side) => {
      const d = `M${corners[side]!}L${corners[(side + 1) % 4]!}`;
      if (border["stroke-width"] > 0) this.#add("path", { d, ...border }, box);
    });
  }

  #drawText(text: string, box: DOMRect, style: CSSStyleDeclaration): void {
    const x = box.x + box.width / 2;
    const y = box.y + box.height / 2 + parseFloat(style.fontSize) * 0.35;
    const fill = this.#plain(style.color);
    const { direction } = style;
    const line = this.#add("text", { x, y, fill, direction, "text-anchor": "middle" }, box);
    for (const name of fontProperties) line.setAttribute(name, style.getPropertyValue(name));
    line.textContent = text;
  }

  #copySvg(original: SVGSVGElement): void {
    const copy = original.cloneNode(true) as SVGSVGElement;
    const copies = copy.querySelectorAll("*");
    original.querySelectorAll("*").forEach((shape, index) => {
      const style = getComputedStyle(shape);
      const twin = copies[index]!;
      for (const name of drawingProperties) twin.setAttribute(name, style.getPropertyValue(name));
      this.#set(twin, { fill: this.#plain(style.fill), stroke: this.#plain(style.stroke) });
      for (const name of ["class", "style"]) twin.removeAttribute(name);
    });
    const box = original.getBoundingClientRect();
    this.#set(copy, { x: box.x, y: box.y, width: box.width, height: box.height });
    this.#root.append(copy);
    this.#cover(box);
  }

  /** A colour in any notation, as rgb(); other paints as they are. */
  #plain(paint: string): string {
    if (paint === "none" || paint.startsWith("url")) return paint;
    let plain = this.#colours.get(paint);
    if (plain === undefined) {
      this.#pixel.clearRect(0, 0, 1, 1);
      this.#pixel.fillStyle = paint;
      this.#pixel.fillRect(0, 0, 1, 1);
      const { data } = this.#pixel.getImageData(0, 0, 1, 1);
      const [channels, alpha] = [data.slice(0, 3).join(), data[3]! / 255];
      if (alpha === 0) plain = "none";
      else plain = alpha === 1 ? `rgb(${channels})` : `rgba(${channels},${alpha.toFixed(2)})`;
      this.#colours.set(paint, plain);
    }
    return plain;
  }

  #add(name: string, attributes: Attributes, box?: DOMRect): SVGElement {
    const shape = this.#root.appendChild(document.createElementNS(svgNamespace, name));
    this.#set(shape, attributes);
    if (box) this.#cover(box);
    return shape;
  }

  #set(shape: Element, attributes: Attributes): void {
    for (const [name, value] of Object.entries(attributes)) {
      shape.setAttribute(name, String(typeof value === "number" ? +value.toFixed(1) : value));
    }
  }

  #cover(box: DOMRect): void {
    const bounds = this.#bounds;
    bounds.left = Math.min(bounds.left, Math.floor(box.left));
    bounds.top = Math.min(bounds.top, Math.floor(box.top));
    bounds.right = Math.max(bounds.right, Math.ceil(box.right));
    bounds.bottom = Math.max(bounds.bottom, Math.ceil(box.bottom));
  }
}

/** All of an element, with what is scrolled out of sight, but without its `.unsaved` parts. */
export function toSvg(element: Element, background: string): string {
  const scrolled = shownElements(element)
    .map((part) => ({ part, left: part.scrollLeft, top: part.scrollTop }))
    .filter(({ left, top }) => left !== 0 || top !== 0);
  for (const { part } of scrolled) part.scrollTo(0, 0);
  const drawing = new Drawing();
  drawing.draw(element);
  for (const { part, left, top } of scrolled) part.scrollTo(left, top);
  return drawing.finish(background);
}
