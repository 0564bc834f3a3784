// The HTML that puts a view into another page.
import { encodeState, shorthands, type State } from "../base/state.ts";

/** How the element is dressed. An iframe’s address carries these beside the state. */
export type Dress = Partial<Record<"panels" | "theme" | "readonly" | "guided" | "store", string>>;

export interface Embedding {
  state: State;
  dress: Dress;
  /** The address of the folder that holds widget.js, with a slash at its end. */
  site: string;
}

/** The element shows this until its script has run. A script that is refused can say nothing itself. */
const standIn = `
  Loading Trellis. If this stays, its script was refused: its host must send
  Access-Control-Allow-Origin, and this page must allow scripts from there.
`;

function attribute(name: string, value: string): string {
  // A blank line would end the element in Markdown, so line ends are escaped too.
  const entities: Record<string, string> = { "&": "amp", '"': "quot", "<": "lt", ">": "gt" };
  const escape = (letter: string) => `&${entities[letter] ?? `#${letter.charCodeAt(0)}`};`;
  return `${name}="${value.replace(/[&"<>\r\n]/g, escape)}"`;
}

function tag(name: string, attributes: string[], content = ""): string {
  const line = `<${[name, ...attributes].join(" ")}>${content}</${name}>`;
  return line.length <= 80 ? line : `<${name} ${attributes.join("\n  ")}>${content}</${name}>`;
}

export function scriptSnippet({ state, dress, site }: Embedding): string {
  // Attributes are easier to edit than a state.
  const isPlain = ([key]: [string, string]) =>
    !state.view && shorthands.some((name) => name === key);
  const entries = Object.entries(state);
  const rest = encodeState(Object.fromEntries(entries.filter((entry) => !isPlain(entry))));
  const attributes = [
    ...entries.filter(isPlain).map((entry) => attribute(...entry)),
    rest && attribute("state", rest),
    dress.panels && attribute("panels", dress.panels),
    dress.theme && attribute("theme", dress.theme),
    dress.store && attribute("store", dress.store),
    dress.readonly && "readonly",
    dress.guided && "guided",
  ];
  const script = `<script type="module" ${attribute("src", `${site}widget.js`)}></script>`;
  return `${script}\n${tag("trellis-tagger", attributes.filter(Boolean) as string[], standIn)}`;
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
