// HTML and XML as text, for the files that the page hands out. Lit draws only into a live page.

export class Markup {
  readonly text: string;

  /** `text` is trusted. Anything from a user goes through markup``. */
  constructor(text: string) {
    this.text = text;
  }
}

type Piece = Markup | string | number | false | undefined | readonly Piece[];

function textOf(piece: Piece): string {
  if (piece instanceof Markup) return piece.text;
  if (typeof piece === "object") return piece.map(textOf).join("");
  if (piece === false || piece === undefined) return "";
  // Braces too, since Moodle reads what is in them as a question. XML allows no control character.
  return String(piece)
    .replace(/[^\P{Cc}\t\n\r]|[\ufffe\uffff]/gu, " ")
    .replace(/[&<>"{}]/g, (letter) => `&#${letter.charCodeAt(0)};`);
}

/** A template in which every value that is not itself Markup stays text. */
export function markup(parts: TemplateStringsArray, ...pieces: Piece[]): Markup {
  return new Markup(parts.map((part, at) => part + textOf(pieces[at])).join(""));
}

const paperStyles = new Markup(`
body { max-width: 48em; margin: 1.5em auto; padding: 0 1em; font: 10.5pt/1.4 system-ui, sans-serif; }
h1 { font-size: 1.4em; margin: 0 0 0.3em; }
h2 { font-size: 1.15em; margin: 1em 0 0.3em; break-after: avoid; }
h3 { font-size: 1em; margin: 1em 0 0.3em; break-after: avoid; }
p { margin: 0.5em 0; }
table { border-collapse: collapse; margin: 0.4em 0; }
tr { break-inside: avoid; }
caption { text-align: left; font-weight: 600; padding-bottom: 0.2em; }
th, td { border: 1px solid #888; padding: 0.15em 0.5em; text-align: left; font-weight: inherit; }
thead th { font-weight: 600; }
pre { white-space: pre-wrap; overflow-wrap: anywhere; }
.abreast { display: flex; flex-wrap: wrap; align-items: start; gap: 0.2em 1.5em; }
.abreast table { break-inside: avoid; }
.blank { min-width: 6.5em; height: 1.9em; }
.abreast caption { white-space: nowrap; }
.page + .page { break-before: page; }
@media screen { .page + .page { margin-top: 2em; padding-top: 2em; border-top: 1px dashed #888; } }
@media print { body { max-width: none; margin: 0; } }
`);

/** A whole page to open and print, which needs no other file. */
export function paperPage(title: string, body: Piece): string {
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>${title}</title>
<style>${paperStyles}</style>
<main>${body}</main>
</html>
`.text;
}
