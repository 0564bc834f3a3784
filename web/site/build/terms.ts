// The glossary, and the places where the chapters explain and use its terms.
import { inlineHtml, mapRunningText } from "./prose.ts";

export interface Entry {
  id: string;
  /** The ways in which it is written. The first is its name. */
  forms: string[];
  definition: string;
}

export function readGlossary(source: string): Entry[] {
  return Array.from(source.matchAll(/^## (.*)\n+([^#]*)/gm), ([, heading, definition]) => {
    const forms = heading!.split(", ");
    const id = forms[0]!.toLowerCase().replace(/\W+/g, "-");
    return { id, forms, definition: inlineHtml(definition!) };
  });
}

function plainForm(text: string): string {
  return text.toLowerCase().replace(/\s+/g, " ");
}

export class Terms {
  /** By a term's id, the chapter that explains it. */
  readonly explainedIn = new Map<string, string>();
  readonly #byForm: Map<string, Entry>;
  /** Finds the longest term at each place. */
  readonly #pattern: RegExp;

  constructor(entries: readonly Entry[]) {
    this.#byForm = new Map(entries.flatMap((one) => one.forms.map((f) => [plainForm(f), one])));
    const forms = [...this.#byForm.keys()].sort((one, other) => other.length - one.length);
    this.#pattern = new RegExp(`\\b(?:${forms.join("|").replaceAll(" ", "\\s+")})s?\\b`, "gi");
  }

  #entryOf(text: string): Entry | undefined {
    const form = plainForm(text);
    return this.#byForm.get(form) ?? this.#byForm.get(form.replace(/s$/, ""));
  }

  /** The ids of the terms that a plain text uses. */
  usedIn(text: string): string[] {
    return Array.from(text.matchAll(this.#pattern), ([found]) => this.#entryOf(found)!.id);
  }

  /** Bold type marks the one place where a term is explained. */
  markExplanations(html: string, chapter: string): string {
    return html.replace(/<strong>(.*?)<\/strong>/gs, (_, text: string) => {
      const id = this.#entryOf(text)?.id;
      if (id === undefined) throw new Error(`The glossary lacks "${text}"`);
      if (this.explainedIn.has(id)) throw new Error(`"${text}" is explained twice`);
      this.explainedIn.set(id, chapter);
      return `<dfn data-term="${id}">${text}</dfn>`;
    });
  }

  /** Links the first use of each term in `unlinked` to the glossary, and takes it from that set. */
  link(html: string, unlinked: Set<string>): string {
    const linked = (text: string) => {
      const { id } = this.#entryOf(text)!;
      if (!unlinked.delete(id)) return text;
      return `<a class="term" href="#view=learn&amp;chapter=glossary&amp;term=${id}">${text}</a>`;
    };
    return mapRunningText(html, (text) => text.replace(this.#pattern, linked));
  }
}
