// The HTML that puts a view into another page.
import { encodeState, shorthands, type State } from "../base/state.ts";

/** How the element is dressed. An iframe’s address carries these beside the state. */
export type Dress = Partial<Record<"panels" | "theme" | "readonly", string>>;

export interface Embedding {
  state: State;
  dress: Dress;
  /** The address of the folder that holds widget.js, with a slash at its end. */
  site: string;
}

function attribute(name: string, value: string): string {
  // A blank line would end the element in Markdown, so line ends are escaped too.
  const entities: Record<string, string> = { "&": "amp", '"': "quot", "<": "lt", ">": "gt" };
  const escape = (letter: string) => `&${entities[letter] ?? `#${letter.charCodeAt(0)}`};`;
  return `${name}="${value.replace(/[&"<>\r\n]/g, escape)}"`;
}

function tag(name: string, attributes: string[]): string {
  const line = `<${[name, ...attributes].join(" ")}></${name}>`;
  return line.length <= 80 ? line : `<${name} ${attributes.join("\n  ")}></${name}>`;
}

export function scriptSnippet({ state, dress, site }: Embedding): string {
  // Attributes are easier to edit than a state.
  const isPlain = ([key]: [string, string]) =>
    !state.view && shorthands.some((name) => name === key);
  const entries = Object.entries(state);
  const rest = encodeState(Object.fromEntries(entries.filter((entry) => !isPlain(entry))));
  // The element looks for a relative address beside the page that holds it.
  const placed = ([key, value]: [string, string]) =>
    attribute(key, key === "model" && value.includes("/") ? new URL(value, site).href : value);
  const attributes = [
    ...entries.filter(isPlain).map(placed),
    rest && attribute("state", rest),
    dress.panels && attribute("panels", dress.panels),
    dress.theme && attribute("theme", dress.theme),
    dress.readonly && "readonly",
  ];
  const script = `<script type="module" ${attribute("src", `${site}widget.js`)}></script>`;
  return `${script}\n${tag("trellis-tagger", attributes.filter(Boolean) as string[])}`;
}

export function frameAddress({ state, dress, site }: Embedding): string {
  const given = Object.entries(dress).filter(([, value]) => value);
  return `${site}embed.html#${encodeState({ ...state, ...Object.fromEntries(given) })}`;
}

export function frameSnippet(embedding: Embedding, height: number): string {
  return tag("iframe", [
    attribute("src", frameAddress(embedding)),
    `title="Trellis: sequence labelling" width="100%" height="${height}"`,
    `style="border: 0" allow="clipboard-write" loading="lazy"`,
  ]);
}
