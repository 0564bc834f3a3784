// A widget's projects. Each part is stored as it changes, under a key of its own, and is told to any
// other tab that has the project open. So two tabs lose nothing unless both edit one example.
import { partSeparator, type Store } from "../base/storage.ts";
import { modelBytes } from "../models/models.ts";
import {
  newId,
  type Part,
  type PartChange,
  Project,
  type Settings,
  settingsKey,
  sourcePrefix,
} from "./project.ts";
import { Session } from "./session.ts";

export interface Listed {
  id: string;
  name: string;
}

const prefix = "label/";

function keyOf(id: string, part = ""): string {
  return prefix + id + partSeparator + part;
}

export class Shelf {
  /** Has the view open a project, or the list of them. A view is made anew at each visit. */
  show?: (id: string | undefined) => unknown;
  readonly #store: Store;
  readonly #sessions = new Map<string, Promise<Session | undefined>>();
  readonly #open = new Map<string, Project>();
  /** The projects with changes that no exported file has. */
  readonly #unexported = new Set<Project>();

  constructor(store: Store) {
    this.#store = store;
    if (store.name !== undefined) return;
    addEventListener("beforeunload", (event) => {
      const hasWork = (project: Project) =>
        project.shown.some((item) => project.answer(item)!.status === "accepted");
      if ([...this.#unexported].some(hasWork)) event.preventDefault();
    });
  }

  noteExport(project: Project): void {
    this.#unexported.delete(project);
  }

  async list(): Promise<Listed[]> {
    const ending = partSeparator + settingsKey;
    const keys = (await this.#store.list(prefix)).filter(({ key }) => key.endsWith(ending));
    const names = new Map<string, string>();
    for (const { key } of keys) {
      const settings = await this.#store.load<Settings>(key);
      if (settings) names.set(key.slice(prefix.length, -ending.length), settings.name);
    }
    for (const [id, { settings }] of this.#open) names.set(id, settings.name);
    return [...names].map(([id, name]) => ({ id, name }));
  }

  /** @param fill adds to the new project, before anything of it is stored */
  async add(parts: [string, Part][], fill?: (project: Project) => void): Promise<Project> {
    const taken = (await this.list()).map(({ name }) => name);
    const project = new Project(newId(), parts);
    const { name } = project.settings;
    for (let copy = 2; taken.includes(project.settings.name); ++copy) {
      project.configure({ name: `${name} ${copy}` });
    }
    fill?.(project);
    await project.ready;
    this.restore(project);
    return project;
  }

  /** Undoes remove(). */
  restore(project: Project): void {
    this.#open.set(project.id, project);
    if (!this.#sessions.has(project.id)) this.#sessions.set(project.id, this.#start(project));
    this.#saveAll(project);
  }

  remove(project: Project): void {
    this.#open.delete(project.id);
    this.#unexported.delete(project);
    for (const part of project.parts.keys()) this.#store.remove(keyOf(project.id, part));
  }

  /** Nothing, if this browser has no such project. */
  async open(id: string): Promise<Session | undefined> {
    if (!this.#sessions.has(id)) this.#sessions.set(id, this.#load(id));
    const session = await this.#sessions.get(id)!.catch((error: unknown) => {
      this.#sessions.delete(id);
      throw error;
    });
    if (!session) this.#sessions.delete(id);
    return this.#open.has(id) ? session : undefined;
  }

  async #load(id: string): Promise<Session | undefined> {
    const stored = await this.#store.loadAll<Part>(keyOf(id));
    const parts = new Map(stored.map(([key, part]) => [key.slice(keyOf(id).length), part]));
    if (!parts.has(settingsKey)) return undefined;
    const project = new Project(id, parts);
    this.#open.set(id, project);
    return this.#start(project);
  }

  async #start(project: Project): Promise<Session> {
    const { name } = this.#store;
    const tabs =
      name === undefined ? undefined : new BroadcastChannel(`${name} ${keyOf(project.id)}`);
    tabs?.addEventListener("message", ({ data }: MessageEvent<PartChange>) =>
      project.set(data.key, data.after, true),
    );
    project.addEventListener("part", (event) => {
      const { key, after, isRemote } = (event as CustomEvent<PartChange>).detail;
      if (isRemote || !this.#open.has(project.id)) return;
      this.#unexported.add(project);
      tabs?.postMessage({ key, after });
      void this.#keep(project, key);
    });
    await project.ready;
    return new Session(project, modelBytes);
  }

  #save(project: Project, part: string): void {
    const [key, value] = [keyOf(project.id, part), project.parts.get(part)];
    if (value) this.#store.save(key, `The labelling project “${project.settings.name}”`, value);
    else this.#store.remove(key);
  }

  #saveAll(project: Project): void {
    for (const part of project.parts.keys()) this.#save(project, part);
  }

  /** The project may have been forgotten meanwhile, here or in another tab. Then all is kept anew. */
  async #keep(project: Project, part: string): Promise<void> {
    const store = this.#store;
    this.#save(project, part);
    const [oldest] = project.sources;
    if (!oldest || store.name === undefined) return;
    const stored = await store.list(keyOf(project.id, sourcePrefix + oldest[0]));
    const isGone = stored.length === 0 && !store.problem;
    if (isGone && this.#open.has(project.id)) this.#saveAll(project);
  }
}

const shelves = new WeakMap<Node, Shelf>();

/** The shelf of the widget that holds `view`. It outlasts a visit to another view. */
export function shelfOf(view: Element, store: Store): Shelf {
  const widget = view.getRootNode();
  if (!shelves.has(widget)) shelves.set(widget, new Shelf(store));
  return shelves.get(widget)!;
}
