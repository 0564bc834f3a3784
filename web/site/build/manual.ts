// Puts the manual on the site: a page in manual/ for the README and for each that it leads to.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path/posix";
import MarkdownIt from "markdown-it";
import type { Plugin } from "vite";

import { projectPath } from "../../../scripts/lib/paths.js";

/** Where `npm start` serves the page. On the site, a link to there stays on the site. */
export const localSite = "http://localhost:4173/";

const markdown = new MarkdownIt();
const { escapeHtml } = markdown.utils;

/** The name in manual/ of a file of the project. What is neither page nor picture is plain text. */
function nameOf(file: string): string {
  if (file === "README.md") return "index.html";
  if (file === "models/README.md") return "shipped-models.html";
  const name = basename(file).toLowerCase();
  if (name.endsWith(".md")) return name.replace(/md$/, "html");
  return /\.(ipynb|png|svg|txt)$/.test(name) ? name : `${name}.txt`;
}

/** As GitHub names a heading, so that one link works in both places. */
function anchorOf(heading: string): string {
  const text = heading.replace(/<[^>]+>|&\w+;/g, "").toLowerCase();
  return text.replace(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-");
}

function sourceOf(page: string): string {
  return readFileSync(projectPath(page), "utf8");
}

function titleOf(page: string): string {
  return page === "README.md" ? "Overview" : escapeHtml(/^# (.*)/m.exec(sourceOf(page))![1]!);
}

/** @param linked gains each file of the project that the page links to */
function bodyOf(page: string, linked: Set<string>): string {
  const relink = (_: string, attribute: string, target: string) => {
    if (/^\w+:/.test(target)) return `${attribute}="${target.replace(localSite, "../")}`;
    linked.add(join(dirname(page), target));
    return `${attribute}="${nameOf(join(dirname(page), target))}`;
  };
  const anchored = (_: string, tag: string, text: string) =>
    `<${tag} id="${anchorOf(text)}">${text}</${tag}>`;
  return (
    markdown
      .render(sourceOf(page))
      .replace(/(<a href|<img src)="([^"#]+)/g, relink)
      .replace(/<(h\d)>(.*?)<\/\1>/g, anchored)
      // A host's Content Security Policy may forbid the attribute `style`.
      .replace(/ style="text-align:(\w+)"/g, ' class="$1"')
      .replace(/<th( class="\w+")?><\/th>/g, "<td></td>")
      // These scroll sideways, which the keyboard must be able to do too.
      .replace(/<(pre|table)>/g, '<$1 tabindex="0">')
  );
}

function pageOf(page: string, pages: readonly string[], linked: Set<string>): string {
  const item = (other: string) =>
    `<li><a href="${nameOf(other)}"${other === page ? ' aria-current="page"' : ""}>${titleOf(other)}</a></li>`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${titleOf(page)} · The Trellis manual</title>
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="manual.css">
<header>
<a href="../"><img src="../icon.svg" alt="" width="26" height="26">Trellis</a>
<a href="../#view=learn">Learn</a> <a href="#manual-pages">Pages of the manual</a>
</header>
<main>${bodyOf(page, linked)}</main>
<nav id="manual-pages" aria-label="Pages of the manual"><ul>${pages.map(item).join("")}</ul></nav>
</html>
`;
}

/** In the order of the table at the end of the README. A page that it lacks comes last. */
function pagesInOrder(): string[] {
  const docs = readdirSync(projectPath("docs")).filter((name) => name.endsWith(".md"));
  const all = [...docs.map((name) => `docs/${name}`), "models/README.md", "CHANGELOG.md"];
  const readme = sourceOf("README.md");
  const place = (page: string) => readme.lastIndexOf(`(${page})`) >>> 0;
  return ["README.md", ...all.sort((one, other) => place(one) - place(other))];
}

export function manualPages(): Plugin {
  return {
    name: "trellis-manual",
    generateBundle() {
      const emit = (file: string, source: string | Uint8Array) =>
        this.emitFile({ type: "asset", fileName: `manual/${file}`, source });
      const pages = pagesInOrder();
      const linked = new Set<string>();
      for (const page of pages) emit(nameOf(page), pageOf(page, pages, linked));
      for (const file of linked) {
        // tests/docs reports a link that leads nowhere, which need not stop a build.
        const isFile = statSync(projectPath(file), { throwIfNoEntry: false })?.isFile();
        if (isFile && !pages.includes(file)) emit(nameOf(file), readFileSync(projectPath(file)));
      }
      emit("manual.css", sourceOf("web/site/manual.css"));
    },
  };
}
