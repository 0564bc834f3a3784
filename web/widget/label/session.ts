// Work on one project. What the user does takes effect at once, from guesses that are ready.
// Training, guessing and scoring follow in the background, one round at a time.
import { tokenizeExamples } from "../../api/engine.ts";
import { type Disagreement, Learner } from "./learner.ts";
import { asGuesses, asLabels, edgesOf, type Mark } from "./marks.ts";
import type { Answer, Item, PartChange, Project } from "./project.ts";
import { type Choice, Queue } from "./queue.ts";
import type { FetchModel } from "./starter.ts";
import { Curve } from "./trials.ts";

/** Fires `change`. The project must be ready. */
export class Session extends EventTarget {
  readonly project: Project;
  readonly queue: Queue;
  readonly learner: Learner;
  readonly curve: Curve;
  /** Why the last round of background work failed. */
  error: unknown;
  /** What the user should know about a token that they split. */
  splitNote = "";
  audit?: { revision: number; found: readonly Disagreement[] } | "running";
  /** The key of the earlier example that the user has gone back to. */
  #visited?: string;
  #working?: Promise<void>;
  #hasMoreWork = false;
  #choosing?: Promise<unknown>;

  constructor(project: Project, fetchModel: FetchModel) {
    super();
    this.project = project;
    this.queue = new Queue(project);
    this.learner = new Learner(project, fetchModel);
    this.curve = new Curve(project);
    project.addEventListener("part", () => this.refresh());
    project.addEventListener("items", () => {
      this.queue.reset();
      this.#advance();
      this.refresh();
    });
    this.#advance();
    this.refresh();
  }

  #isOpen(item: Item): boolean {
    return this.project.answer(item)!.status === "open";
  }

  /** The example that awaits an answer. */
  get #front(): Item | undefined {
    return this.project.shown.find((item) => this.#isOpen(item));
  }

  /** Nothing, once every example has been dealt with. */
  get current(): Item | undefined {
    return this.project.item(this.#visited ?? "") ?? this.#front;
  }

  get isWorking(): boolean {
    return this.#working !== undefined;
  }

  /** Waits for the background work. */
  async settled(): Promise<void> {
    while (this.#working ?? this.#choosing) await Promise.all([this.#working, this.#choosing]);
  }

  /** Makes an edit, and says how to take it back. */
  undoably(edit: () => void): { undo: () => void; redo: () => void } {
    const { project } = this;
    const changes: PartChange[] = [];
    const record = (event: Event) => changes.push((event as CustomEvent<PartChange>).detail);
    const visitedBefore = this.#visited;
    project.addEventListener("part", record);
    edit();
    project.removeEventListener("part", record);
    const visitedAfter = this.#visited;
    const restore = (list: PartChange[], side: "before" | "after", visited?: string) => () => {
      this.#visited = visited;
      for (const change of list) project.set(change.key, change[side]);
      this.#advance();
    };
    return {
      undo: restore(changes.toReversed(), "before", visitedBefore),
      redo: restore(changes, "after", visitedAfter),
    };
  }

  #answer(item: Item, changes: Partial<Answer>): void {
    const { project } = this;
    const latest = project.shown.at(-1);
    const shownAt = Math.max(Date.now(), latest ? project.answer(latest)!.shownAt + 1 : 0);
    const blank: Answer = { status: "open", marks: item.example.marks ?? [], shownAt };
    project.set(item.key, { ...blank, ...project.answer(item), ...changes });
  }

  #open({ item, guess, trainedOn, isRandom }: Choice): void {
    const { hints } = item.example;
    const marks = hints ?? this.project.stored(guess?.marks ?? []);
    const isTrial = isRandom && guess && !hints;
    const trial = isTrial ? { marks: asLabels(marks), trainedOn } : undefined;
    this.#answer(item, { marks: asGuesses(marks), trial, awaitsGuess: !guess && !hints });
  }

  /** Sees that some example is open: an unlabelled one, or else one that a file has labelled. */
  #advance(): void {
    if (this.#front) return;
    const choice = this.queue.next();
    if (choice) {
      this.#open(choice);
      return;
    }
    const suspects = typeof this.audit === "object" ? this.audit.found.map(({ item }) => item) : [];
    const isUnchecked = (item: Item) => item.example.marks && !this.project.answer(item);
    const item = suspects.find(isUnchecked) ?? this.project.items.find(isUnchecked);
    if (item) this.#answer(item, {});
  }

  /** Changes the current example. Its marks count as labels only if it was labelled already. */
  edit(marks: readonly Mark[], splits?: readonly number[]): void {
    const changes = { marks: this.project.stored(marks), awaitsGuess: undefined };
    this.#answer(this.current!, splits ? { ...changes, splits } : changes);
  }

  accept(): void {
    const item = this.current!;
    const { marks } = this.project.contentOf(item);
    this.#close(item, { status: "accepted", marks: this.project.stored(asLabels(marks)) });
    this.splitNote = "";
    this.#followSplits(item).catch((error: unknown) => (this.error = error));
  }

  skip(): void {
    this.#close(this.current!, { status: "skipped" });
  }

  #close(item: Item, changes: Partial<Answer>): void {
    this.#visited = undefined;
    this.#answer(item, { ...changes, awaitsGuess: undefined });
    this.#advance();
  }

  get skipped(): Item[] {
    const { project } = this;
    return project.shown.filter(
      (item) => project.answer(item)!.status === "skipped" && !project.isLabelled(item),
    );
  }

  reopenSkipped(): void {
    for (const item of this.skipped) this.project.set(item.key, undefined);
    this.#advance();
  }

  /** Shows an example out of turn. Without one, it returns to the example that awaits an answer. */
  visit(item?: Item): void {
    this.#visited = item?.key;
    this.dispatchEvent(new Event("change"));
  }

  /** The answered example so many steps from the current one, in the order that they were shown. */
  neighbour(steps: -1 | 1): Item | undefined {
    const answered = this.project.shown.filter((item) => !this.#isOpen(item));
    const place = answered.findIndex(({ key }) => key === this.#visited);
    return answered[(place < 0 ? answered.length : place) + steps];
  }

  get isVisiting(): boolean {
    return this.current !== this.#front;
  }

  /** A model cuts text with its tokenizer alone, so a mark inside a token calls for a finer one. */
  async #followSplits(item: Item): Promise<void> {
    const { project } = this;
    const { text, tokens } = item.example;
    const wanted = edgesOf(project.contentOf(item).marks);
    const makesAll = (edges: Uint32Array) => wanted.every((edge) => edges.includes(edge));
    if (makesAll(item.edges())) return;
    const { tokenizer, isTokenizerFixed } = project.settings;
    const mayChange = !tokens && !isTokenizerFixed && tokenizer !== "characters";
    if (mayChange && makesAll((await tokenizeExamples([{ text }], "fine")).edges)) {
      this.splitNote =
        "Texts are now cut more finely, so that the model can make splits like yours.";
      project.configure({ tokenizer: "fine" });
    } else {
      this.splitNote = `Your split is kept in the labels. The tokenizer “${tokenizer}” will not make it in new text.`;
    }
  }

  async findDisagreements(): Promise<void> {
    if (this.audit === "running") return;
    const { revision } = this.project;
    this.audit = "running";
    this.dispatchEvent(new Event("change"));
    try {
      this.audit = { revision, found: await this.learner.disagreements() };
    } catch (error) {
      this.audit = { revision: -1, found: [] };
      this.error = error;
    }
    this.dispatchEvent(new Event("change"));
  }

  /** Brings the model, the guesses and the curve up to date. */
  refresh(): void {
    this.#hasMoreWork = true;
    this.#working ??= this.#work();
    this.dispatchEvent(new Event("change"));
  }

  async #work(): Promise<void> {
    while (this.#hasMoreWork) {
      try {
        // The rest of this edit, and its drawing, come first.
        await new Promise((resolve) => setTimeout(resolve));
        this.#hasMoreWork = false;
        await this.project.ready;
        await this.#guessAhead();
        await this.curve.update();
        this.error = undefined;
      } catch (error) {
        this.error = error;
      }
      this.dispatchEvent(new Event("change"));
    }
    this.#working = undefined;
    // This takes several trainings, so the guesses go on meanwhile.
    if (this.learner.isBaseDue) {
      this.#choosing ??= this.learner
        .chooseBase()
        .catch((error: unknown) => (this.error = error))
        .finally(() => (this.#choosing = undefined));
    }
    this.dispatchEvent(new Event("change"));
    const isChecking = this.#front?.example.marks !== undefined;
    if (isChecking && !this.audit) await this.findDisagreements();
  }

  async #guessAhead(): Promise<void> {
    const { project, learner, queue } = this;
    const waiting = () => project.shown.find((item) => project.answer(item)!.awaitsGuess);
    if (queue.isEmpty && !waiting()) return;
    const { isStale } = learner;
    if (isStale) await learner.retrain();
    const { guesser } = learner;
    if (!guesser) {
      queue.forget();
      return;
    }
    // A guess that is on show never changes, lest the user accept one that they have not seen.
    const item = waiting();
    if (item) {
      const [guess] = await guesser.guess([item]);
      const choice = {
        item,
        guess,
        trainedOn: guesser.trainedOn,
        isRandom: queue.isSetAside(item),
      };
      if (waiting() === item) this.#open(choice);
    }
    if (isStale || queue.runsLow) await queue.refill(guesser);
  }
}
