import "./check.ts";
import "./lesson-figure.ts";

import { initialState, Task } from "@lit/task";
import { html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import { chapters, loadGlossary } from "virtual:trellis-chapters";

import { define } from "../base/define.ts";
import { changed, type Changes, decodeState } from "../base/state.ts";
import { base } from "../base/theme.ts";
import { problem } from "../parts/problem.ts";
import { pending, View } from "../parts/view.ts";
import type { Block, Check, Figure, Heading } from "./content.ts";
import { chapterLink, contents, glossary } from "./contents.ts";
import { addressOf, allEdits, editsOf, isOnSite, prefixed, site } from "./places.ts";
import { chapterStyles } from "./styles.ts";
import { tintStyles } from "./tints.ts";

/** By a check's id. */
type Answers = Record<string, { choice: number; isRight: boolean }>;

const answersKey = "learn/answers/1";
const pageTitle = document.title;

/** Where a link last led out of a chapter. The view is made anew when the reader comes back. */
let departure: { chapter?: string; block: number } | undefined;

/** The chapters. State: chapter, figure, term, and `FIGURE.NAME` for each change to a figure. */
@define("trellis-learn")
export default class LearnView extends View {
  static override styles = [base, tintStyles, chapterStyles];

  @state() private answers: Answers = {};
  /** The term whose definition is on show, below the block in which it was chosen. */
  @state() private lookedUp?: { term: string; block: number };

  /** The page that was last drawn in full, and whether a link of this view has led on from it. */
  #arrivedAt?: string;
  #isFollowingLink = false;

  readonly #blocks = new Task(this, {
    args: () => [this.#chapter] as const,
    task: async ([chapter]) => (chapter ? (await chapter.load()).default : initialState),
  });

  readonly #terms = new Task(this, {
    args: () => [this.state.chapter === "glossary" || this.lookedUp !== undefined] as const,
    task: async ([isNeeded]) => (isNeeded ? (await loadGlossary()).default : initialState),
  });

  get #chapter(): (typeof chapters)[number] | undefined {
    return chapters.find(({ id }) => id === this.state.chapter);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    if (isOnSite()) document.title = pageTitle;
  }

  protected override firstUpdated(): void {
    void this.store.load<Answers>(answersKey).then((kept) => {
      this.answers = { ...kept, ...this.answers };
    });
  }

  protected override updated(): void {
    const { chapter, figure, term } = this.state;
    const page = [chapter, figure, term].join();
    const heading = this.renderRoot.querySelector("h2");
    if (!heading || page === this.#arrivedAt) return;
    this.#arrivedAt = page;
    // A link in prose is relative to the site, which is not the page around a widget.
    for (const link of this.renderRoot.querySelectorAll('a[href^="#"], a[href^="manual/"]')) {
      link.setAttribute("href", site + link.getAttribute("href")!);
    }
    // For a bookmark, and for the head of a printed page.
    if (isOnSite()) document.title = `${heading.textContent} · Trellis`;
    if (this.#isFollowingLink) heading.focus();
    const left = departure?.chapter === chapter && departure?.block;
    const target = left ? `[data-block="${left}"]` : "dt.chosen";
    this.renderRoot.querySelector(target)?.scrollIntoView({ block: "center" });
    [this.#isFollowingLink, departure] = [false, undefined];
  }

  /** A link to any view is followed in place, so that it works in a widget too. */
  #onClick(event: MouseEvent): void {
    const link = (event.target as Element).closest("a");
    const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (!link?.hash || !isPlain) return;
    const place = decodeState(link.hash);
    const block = Number(link.closest<HTMLElement>("[data-block]")?.dataset.block);
    const isInLearn = place.view === "learn";
    if (!isInLearn) departure = { chapter: this.state.chapter, block };
    // On the site, an address that names only a view opens that view as the reader left it.
    if (!isInLearn && isOnSite() && Object.keys(place).length === 1) {
      scrollTo(0, 0);
      return;
    }
    event.preventDefault();
    if (link.matches(".term")) {
      const isOpen = this.lookedUp?.term === place.term;
      this.lookedUp = isOpen ? undefined : { term: place.term!, block };
      return;
    }
    [this.lookedUp, this.#isFollowingLink] = [undefined, true];
    this.replace(isInLearn ? { ...place, ...allEdits(this.state) } : place);
  }

  #definition(): unknown {
    const term = this.#terms.value?.find(({ id }) => id === this.lookedUp?.term);
    if (!term) return problem(this.#terms.error);
    return html`<div class="definition">
      <p><b>${term.name}.</b> ${unsafeHTML(term.definition)}</p>
      <p class="bar hint">
        ${chapterLink(term.chapter)}
        <a href=${addressOf({ chapter: "glossary", term: term.id })}>Glossary</a>
      </p>
    </div>`;
  }

  #figure(figure: Figure, { id: chapter, number }: Heading): TemplateResult {
    const edits = editsOf(figure.id, this.state);
    const isAlone = this.state.figure === figure.id;
    const edit = (changes: Changes, destroys?: string) =>
      this.change(prefixed(figure.id, changes), destroys);
    const cleared = Object.fromEntries(Object.keys(edits).map((name) => [name, undefined]));
    const reset = ({ target }: Event) => {
      // The button is about to go, and would take the keyboard's focus with it.
      ((target as Element).nextElementSibling as HTMLElement).focus();
      edit(cleared, `Reset figure ${figure.number}`);
    };
    const alone = changed({ chapter, figure: figure.id }, prefixed(figure.id, edits));
    return html`<figure id=${figure.id} class=${isAlone ? "alone" : ""}>
      <trellis-lesson-figure
        .figure=${figure}
        .edits=${edits}
        .readonly=${this.readonly}
        @trellis-edit=${({ detail }: CustomEvent<Changes>) => edit(detail)}
      ></trellis-lesson-figure>
      <figcaption>
        <p><b>Figure ${figure.number}.</b> ${unsafeHTML(figure.caption)}</p>
        <p class="bar hint">
          <button class="quiet" ?hidden=${Object.keys(edits).length === 0} @click=${reset}>
            Reset
          </button>
          <a href=${addressOf(isAlone ? { chapter } : alone)}>
            ${isAlone ? `Read chapter ${number}` : `Show figure ${figure.number} alone`}
          </a>
        </p>
      </figcaption>
    </figure>`;
  }

  #check(check: Check): TemplateResult {
    const answer = ({ detail: choice }: CustomEvent<number>) => {
      const { isRight } = check.choices[choice]!;
      this.answers = { ...this.answers, [check.id]: { choice, isRight } };
      this.store.save(answersKey, "Your answers in Learn", this.answers);
    };
    return html`<trellis-check
      .check=${check}
      .chosen=${this.answers[check.id]?.choice}
      @trellis-answer=${answer}
    ></trellis-check>`;
  }

  #block(block: Block, index: number, chapter: Heading): TemplateResult {
    if (block.kind === "figure") return this.#figure(block, chapter);
    if (block.kind === "check") return this.#check(block);
    return html`<div class="prose" data-block=${index}>
      ${unsafeHTML(block.html)}
      <div aria-live="polite">${this.lookedUp?.block === index ? this.#definition() : nothing}</div>
    </div>`;
  }

  #onward({ number }: Heading): TemplateResult {
    const [before, after] = [chapters[number - 2], chapters[number]];
    const link = ({ id }: Heading, text: string) =>
      html`<a href=${addressOf({ chapter: id })}>${text}</a>`;
    return html`<nav class="bar onward" aria-label="Chapters beside chapter ${number}">
      <span>${before && link(before, `← ${before.title}`)}</span>
      <b>${after && link(after, `Next: ${after.title} →`)}</b>
    </nav>`;
  }

  #trail(place: string): TemplateResult {
    return html`<nav class="bar hint" aria-label="Learn: ${place}">
      <a href=${addressOf({})}>All chapters</a>
      <a href=${addressOf({ chapter: "glossary" })}>Glossary</a>
      <span>${place}</span>
    </nav>`;
  }

  #chapterPage(chapter: Heading, blocks: readonly Block[]): TemplateResult {
    const { figure: id } = this.state;
    const alone = blocks.find((block) => block.kind === "figure" && block.id === id);
    if (alone) {
      return html`<h2 class="hidden" tabindex="-1">${chapter.title}</h2>
        ${keyed(id, this.#block(alone, 0, chapter))}`;
    }
    return html`${this.#trail(`Chapter ${chapter.number} of ${chapters.length}`)}
      <div>${problem(id !== undefined && `This chapter has no figure “${id}”.`)}</div>
      <header>
        <h2 tabindex="-1">${chapter.title}</h2>
        <p class="question">${chapter.question}</p>
      </header>
      ${blocks.map((block, index) => this.#block(block, index, chapter))} ${this.#onward(chapter)}`;
  }

  #page(): unknown {
    const [chapter, { chapter: id, term }] = [this.#chapter, this.state];
    const waiting = (task: { run: () => unknown }) => ({
      pending: () => pending(undefined),
      error: (error: unknown) => problem(error, { label: "Try again", mend: () => task.run() }),
    });
    if (chapter) {
      const complete = (blocks: Block[]) => keyed(id, this.#chapterPage(chapter, blocks));
      return this.#blocks.render({ ...waiting(this.#blocks), complete });
    }
    if (id === "glossary") {
      return this.#terms.render({
        ...waiting(this.#terms),
        complete: (terms) => [this.#trail(`${terms.length} terms`), glossary(terms, term)],
      });
    }
    return html`${problem(id !== undefined && `There is no chapter “${id}”.`)}
    ${contents(({ checks }) => checks.every((check) => this.answers[check]?.isRight))}`;
  }

  override render(): TemplateResult {
    return html`<article @click=${this.#onClick}>${this.#page()}</article>`;
  }
}
