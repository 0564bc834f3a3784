// The Markdown of Learn, with formulas set as MathML. docs/development.md describes its notation.
import MarkdownIt from "markdown-it";
import temml from "temml";

import { tints } from "../../widget/learn/content.ts";

const macros = Object.fromEntries(tints.map((tint) => [`\\${tint}`, `\\class{tint-${tint}}{#1}`]));

function mathOf(tex: string): string {
  const options = { macros: { ...macros }, trust: true, throwOnError: true, wrap: "none" } as const;
  // A raised prime is too small to see in most fonts.
  const math = temml.renderToString(tex.replaceAll("'", "\\text{′}"), options);
  // A page's Content Security Policy may forbid the attribute.
  return math.replace(/ style="[^"]*"/g, "");
}

/** Each line is set apart, so that a narrow screen can break the formula between them. */
function displayOf(tex: string): string {
  const lines = tex.trim().split("\n");
  // The empty groups give a sign at either end of a line its usual spaces.
  const pieces = lines.map((line) => mathOf(`\\displaystyle {}${line}{}`));
  return `<div class="formula-display">${pieces.join("")}</div>`;
}

export const markdown = new MarkdownIt({ typographer: true });

markdown.inline.ruler.before("escape", "math", (state, isSilent) => {
  const end = state.src.indexOf("$", state.pos + 1);
  if (state.src[state.pos] !== "$" || end < 0) return false;
  if (!isSilent) state.push("math", "", 0).content = state.src.slice(state.pos + 1, end);
  state.pos = end + 1;
  return true;
});
markdown.renderer.rules.math = (tokens, index) => mathOf(tokens[index]!.content);
markdown.renderer.rules.fence = (tokens, index) => displayOf(tokens[index]!.content);

function finished(html: string): string {
  return html
    .replace(/<a href="tint:(\w+)">(.*?)<\/a>/gs, '<span class="tint-$1">$2</span>')
    .replace(/<(\/?)h2>/g, "<$1h3>")
    .trim();
}

export function blockHtml(source: string): string {
  return finished(markdown.render(source));
}

export function inlineHtml(source: string): string {
  return finished(markdown.renderInline(source.trim()));
}

/** Changes the running text of some HTML: not its tags, formulas, headings, code, links or terms. */
export function mapRunningText(html: string, change: (text: string) => string): string {
  const apart = /<(math|h3|code|a|dfn)\b.*?<\/\1>|<[^>]+>|([^<]+)/gs;
  return html.replace(apart, (whole, _, text?: string) => (text ? change(text) : whole));
}
