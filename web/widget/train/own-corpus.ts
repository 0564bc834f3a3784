// The user's own corpus. Its bytes are copied when it is chosen, since a browser refuses to read a
// file that has changed on disk since. A state's `file` names the copy, so Undo brings an old one back.
import { count } from "../base/numbers.ts";
import type { Store } from "../base/storage.ts";

export interface OwnFile {
  name: string;
  bytes: Uint8Array;
  lastModified: number;
}

const largest = 200e6;
const prefix = "train/corpus/";

/** brat keeps a text in NAME.txt, and its spans in NAME.ann. */
function isBratPair(files: readonly { name: string }[]): boolean {
  const [spans = "", text] = files.map(({ name }) => name).sort();
  return files.length === 2 && spans.endsWith(".ann") && text === spans.replace(/ann$/, "txt");
}

export function namesOf(files: readonly OwnFile[]): string {
  if (files.length > 2) return `${files[0]!.name} and ${count(files.length - 1, "other file")}`;
  return files.map(({ name }) => name).join(" and ");
}

export async function copyOf(file: File): Promise<OwnFile> {
  const { name, lastModified } = file;
  const buffer = await file.arrayBuffer().catch((cause: unknown) => {
    throw new Error(`${name} cannot be read. Choose a file, not a folder.`, { cause });
  });
  return { name, lastModified, bytes: new Uint8Array(buffer) };
}

export class OwnCorpora {
  readonly #store: Store;
  readonly #copies = new Map<string, OwnFile[]>();
  readonly #originals = new Map<string, File[]>();
  /** The copies that another has replaced. They are no longer stored, but Undo may ask for them. */
  readonly #replaced = new Set<string>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Copies the files of one corpus. A brat pair may come a file at a time. Returns the copy's id. */
  async add(chosen: readonly File[], inPlaceOf = ""): Promise<string> {
    if (chosen.reduce((sum, { size }) => sum + size, 0) > largest) {
      throw new Error(
        `That is over ${largest / 1e6} MB. The command-line program can train on it.`,
      );
    }
    const fresh = await Promise.all(chosen.map(copyOf));
    const partner = (await this.get(inPlaceOf))?.find((old) => isBratPair([old, ...fresh]));
    const id = Math.random().toString(36).slice(2, 10);
    // The last sentences are held out, so their order must not be that of the user's clicks.
    const files = [...(partner ? [partner] : []), ...fresh].sort((one, other) =>
      one.name.localeCompare(other.name, "en", { numeric: true }),
    );
    this.#keep(id, files);
    this.#originals.set(id, [...chosen]);
    this.#replaced.add(inPlaceOf);
    this.#store.remove(prefix + inPlaceOf);
    return id;
  }

  /** Nothing, if this browser has no such copy. */
  async get(id = ""): Promise<OwnFile[] | undefined> {
    const files = this.#copies.get(id) ?? (await this.#store.load<OwnFile[]>(prefix + id));
    if (files) this.#copies.set(id, files);
    if (files && this.#replaced.delete(id)) this.#keep(id, files);
    return files;
  }

  /** Known only until the page is reloaded. */
  async hasChangedOnDisk(id = ""): Promise<boolean> {
    const reads = (this.#originals.get(id) ?? []).map((file) => file.slice(0, 1).arrayBuffer());
    return (await Promise.allSettled(reads)).some(({ status }) => status === "rejected");
  }

  #keep(id: string, files: OwnFile[]): void {
    this.#copies.set(id, files);
    this.#store.save(prefix + id, `The corpus ${namesOf(files)}`, files);
  }
}
