// The user's work, kept in the browser's own IndexedDB so that it survives a reload.
//
// Each view has a `store`. Call `store.save(key, description, value)` after every change, however
// often, and `await store.load(key)` or `await store.list(prefix)` when the view starts. Begin keys
// with the view's name, as in "train/run/3". A value is anything that structuredClone() takes; keep
// a file's bytes, since a File may follow the disk. No call fails, and none needs a check first:
// a widget that was not told to store has a store that keeps nothing, and the element itself
// reports a full or forbidden store. A view's `state` is kept for it, and a model by keepModel().
import { type DBSchema, type IDBPDatabase, openDB } from "idb";

/** One stored thing, as the user sees it listed. */
export interface Entry {
  key: string;
  description: string;
  /** Roughly. */
  bytes: number;
  /** As Date.now() gives it. */
  savedAt: number;
}

/** Keys that are the same up to this are parts of one thing, which is listed and forgotten whole. */
export const partSeparator = "//";

/** Both are keyed by the store's name and the entry's key. Apart, they let a list read no value. */
interface Schema extends DBSchema {
  entries: { key: [string, string]; value: Entry };
  values: { key: [string, string]; value: unknown };
}

type Database = IDBPDatabase<Schema>;

/** Undefined stands for a removal. */
type Write = { entry: Entry; value: unknown } | undefined;

/** When a stored value changes its shape, raise this and convert the old ones in `upgrade`. */
const version = 1;

/**
 * Typing, which saves one key again and again, is written when it pauses. Nothing else waits: a page
 * that is closing may get only one write through.
 */
const delayMilliseconds = 250;

async function openDatabase(): Promise<Database> {
  const database = await openDB<Schema>("trellis", version, {
    upgrade(created) {
      created.createObjectStore("entries");
      created.createObjectStore("values");
    },
    // A newer version of the page, in another tab, is waiting to upgrade.
    blocking: () => database.close(),
  });
  return database;
}

function rangeOf(name: string, prefix: string): IDBKeyRange {
  return IDBKeyRange.bound([name, prefix], [name, `${prefix}\uffff`]);
}

function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (value instanceof Blob) return value.size;
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return value.byteLength;
  if (typeof value !== "object" || value === null) return 8;
  return Object.values(value).reduce((sum: number, part) => sum + sizeOf(part), 0);
}

/** Fires `change` when its entries or its `problem` do. */
export class Store extends EventTarget {
  /** Sets this page's work apart from that of other pages on its host. None keeps nothing. */
  readonly name?: string;
  #database?: Database;
  readonly #opened: Promise<unknown>;
  readonly #waiting = new Map<string, Write>();
  /** The writes that failed, by key. They are what leaving the page would lose. */
  readonly #failed = new Map<string, { write: Write; isFull: boolean }>();
  #timer?: ReturnType<typeof setTimeout>;
  #lastKey?: string;

  constructor(name?: string) {
    super();
    this.name = name;
    this.#opened = Promise.resolve();
    if (name === undefined) return;
    // Without a database every write fails, and that is when the user is told.
    this.#opened = openDatabase().then(
      (database) => (this.#database = database),
      () => undefined,
    );
    document.addEventListener("visibilitychange", () => this.#flush());
    addEventListener("beforeunload", (event) => {
      // A write that is still waiting would fail too late to be told.
      const willFail = !this.#database && [...this.#waiting.values()].some(Boolean);
      this.#flush();
      if (willFail || this.#failed.size > 0) event.preventDefault();
    });
  }

  /** Why some work is not being kept, in the user's words. */
  get problem(): string | undefined {
    const failed = [...this.#failed.values()];
    if (failed.length === 0) return undefined;
    const cause = failed.some(({ isFull }) => isFull)
      ? "This browser’s storage is full"
      : "This browser does not let the page store anything";
    const lost = [...new Set(failed.map(({ write }) => write!.entry.description))].join("; ");
    return `${cause}. Leaving the page will lose: ${lost}.`;
  }

  /** @param description what the list of stored things calls it, such as "Run 3: CRF" */
  save(key: string, description: string, value: unknown): void {
    const entry = { key, description, bytes: sizeOf(value), savedAt: Date.now() };
    this.#schedule(key, { entry, value });
  }

  remove(key: string): void {
    this.#schedule(key, undefined);
    // This may make room for what did not fit.
    for (const [other, { write }] of this.#failed) {
      if (!this.#waiting.has(other)) this.#schedule(other, write);
    }
  }

  /** The caller knows the type, having saved it. */
  async load<Value>(key: string): Promise<Value | undefined> {
    const value = await this.#read((database, name) => database.get("values", [name, key]));
    return (this.#failed.get(key)?.write?.value ?? value) as Value | undefined;
  }

  /** The entries whose keys begin with `prefix`, oldest first. */
  async list(prefix = ""): Promise<Entry[]> {
    const entries = await this.#read((database, name) =>
      database.getAll("entries", rangeOf(name, prefix)),
    );
    return entries?.sort((one, other) => one.savedAt - other.savedAt) ?? [];
  }

  /** The keys that begin with `prefix`, each with its value, in one read. */
  async loadAll<Value>(prefix: string): Promise<[string, Value][]> {
    const found = await this.#read((database, name) => {
      const [{ store }, range] = [database.transaction("values"), rangeOf(name, prefix)];
      return Promise.all([store.getAllKeys(range), store.getAll(range)]);
    });
    return found?.[0].map(([, key], at) => [key, found[1][at] as Value]) ?? [];
  }

  async #read<Value>(read: (database: Database, name: string) => Promise<Value>) {
    await this.#opened;
    this.#flush();
    try {
      return this.#database && (await read(this.#database, this.name!));
    } catch {
      // The page must open even so. It is a failure to write that loses work, and that is told.
      return undefined;
    }
  }

  #schedule(key: string, write: Write): void {
    if (this.name === undefined) return;
    this.#waiting.set(key, write);
    clearTimeout(this.#timer);
    const delay = key === this.#lastKey ? delayMilliseconds : 0;
    this.#lastKey = key;
    this.#timer = setTimeout(() => void this.#opened.then(() => this.#flush()), delay);
  }

  /** Each has a transaction of its own, so that a model that does not fit spoils no text. */
  #flush(): void {
    for (const [key, write] of this.#waiting) {
      void this.#write(key, write)
        .then(() => this.#failed.delete(key))
        .catch((error: unknown) => {
          const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
          if (write) this.#failed.set(key, { write, isFull });
          else this.#failed.delete(key);
        })
        .then(() => this.dispatchEvent(new Event("change")));
    }
    this.#waiting.clear();
  }

  /** All is sent before the first `await`, since the page may be about to close. */
  async #write(key: string, write: Write): Promise<void> {
    if (!this.#database) throw new Error("there is no database");
    const place: [string, string] = [this.name!, key];
    const transaction = this.#database.transaction(["entries", "values"], "readwrite");
    const [entries, values] = [
      transaction.objectStore("entries"),
      transaction.objectStore("values"),
    ];
    const requests = write
      ? [values.put(write.value, place), entries.put(write.entry, place)]
      : [values.delete(place), entries.delete(place)];
    transaction.commit();
    await Promise.all([transaction.done, ...requests]);
  }
}

/** The store of a widget that was not told to keep anything. */
export const noStore = new Store();
