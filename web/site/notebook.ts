// The page that Python's widget() fills: the element alone, with all its files inside the page. A
// notebook shows it in a frame that has no address, so it uses no history and stores nothing.
import { setWasmSources } from "../api/engine.ts";
import { TrellisTagger } from "../widget/element.ts";
import { manifest } from "../widget/models/manifest.ts";
import { provideModel } from "../widget/models/models.ts";

const { files = {}, attributes = {}, models = [] } = manifest ?? {};

function bytesOf(name: string): Uint8Array<ArrayBuffer> {
  const text = atob(files[name]!);
  return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
}

async function decompressed(name: string): Promise<Uint8Array> {
  const stream = new Blob([bytesOf(name)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Notebooks differ in how they name their themes, but a dark one always has light text. */
function themeAround(frame: Element): "light" | "dark" {
  const { color } = frame.ownerDocument.defaultView!.getComputedStyle(frame);
  const [red = 0, green = 0, blue = 0] = color.match(/[\d.]+/g)?.map(Number) ?? [];
  return red + green + blue > 1.5 * 255 ? "dark" : "light";
}

function followTheme(tagger: TrellisTagger, frame: Element | null): void {
  const follow = () => {
    const { theme = frame ? themeAround(frame) : "auto" } = attributes;
    tagger.setAttribute("theme", theme);
    document.documentElement.style.colorScheme = theme === "auto" ? "light dark" : theme;
  };
  follow();
  if (frame) new MutationObserver(follow).observe(frame.ownerDocument.body, { attributes: true });
}

function fitFrame(frame: HTMLElement): void {
  new ResizeObserver(() => {
    // A notebook hides the cells that are out of sight, and those have no height to go by.
    const { height } = document.body.getBoundingClientRect();
    if (height > 0) frame.style.height = `${Math.ceil(height)}px`;
  }).observe(document.body);
}

async function start(): Promise<void> {
  setWasmSources({ tag: await decompressed("tag.wasm"), lab: await decompressed("lab.wasm") });
  for (const name of models) provideModel(name, bytesOf(`models/${name}.trellis`));
  const tagger = new TrellisTagger();
  for (const [name, value] of Object.entries(attributes)) tagger.setAttribute(name, value);
  // It is null in a page of its own, and where the notebook keeps its frames apart.
  const frame = window.frameElement as HTMLElement | null;
  followTheme(tagger, frame);
  document.querySelector("main")!.append(tagger);
  if (frame) fitFrame(frame);
}

void start();
