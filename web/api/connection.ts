// Starts a service wherever the page allows one, and turns its messages into promises.
import { errorOf } from "./messages.ts";
import { tellLabListeners } from "./modules.ts";
import type { Reply, Request, Task, WorkerMessage } from "./service.ts";

/** A browser refuses a worker from another origin, but lets one of the page's own import it. */
function ImportingWorker(address: URL, options: WorkerOptions): Worker {
  const script = new Blob([`import ${JSON.stringify(address.href)};`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(script), options);
}

// Bundlers find a worker's script by this very spelling, so both ways must share it.

function startWorker(): Worker {
  return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
}

function startImportingWorker(): Worker {
  const Worker = ImportingWorker as unknown as typeof globalThis.Worker;
  return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
}

/** The worker once it runs, or null if it is refused, which may happen at once or later. */
function attempt(start: () => Worker): Promise<Worker | null> {
  return new Promise<Worker>((resolve, reject) => {
    const worker = start();
    worker.onmessage = () => resolve(worker);
    worker.onerror = reject;
  }).catch(() => null);
}

interface Pending {
  resolve: (result: unknown) => void;
  reject: (error: Error) => void;
  onProgress?: (progress: never) => void;
}

export class Connection {
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #send!: (request: Request) => void;
  #worker: Worker | null = null;

  static async open(): Promise<Connection> {
    const connection = new Connection();
    const worker = (await attempt(startWorker)) ?? (await attempt(startImportingWorker));
    if (worker) {
      worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) =>
        "labDownload" in data ? tellLabListeners(data.labDownload) : connection.#receive(data);
      // A model's bytes may be many, and are the engine's own copy, so they are moved.
      connection.#send = (request) =>
        worker.postMessage(request, request.kind === "load" ? [request.bytes.buffer] : []);
      connection.#worker = worker;
    } else {
      const { createService } = await import("./service.js");
      connection.#send = createService((reply) => connection.#receive(reply));
    }
    return connection;
  }

  get inWorker(): boolean {
    return this.#worker !== null;
  }

  close(): void {
    this.#worker?.terminate();
  }

  /** The request's id, and the promise of its result. */
  request(task: Task, onProgress?: Pending["onProgress"]): [number, Promise<unknown>] {
    const id = ++this.#lastId;
    const result = new Promise((resolve, reject) => {
      this.#pending.set(id, { resolve, reject, onProgress });
      this.#send({ ...task, id });
    });
    return [id, result.finally(() => this.#pending.delete(id))];
  }

  #receive(reply: Reply): void {
    const pending = this.#pending.get(reply.id);
    if ("progress" in reply) pending?.onProgress?.(reply.progress as never);
    else if ("error" in reply) pending?.reject(errorOf(reply.error));
    else pending?.resolve(reply.result);
  }
}
