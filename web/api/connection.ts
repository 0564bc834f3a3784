// Starts the service wherever the page allows: in a worker, or else on the page's own thread.
import { proxy, type Remote, wrap } from "./comlink.ts";
import { tellLabListeners } from "./modules.ts";
import type { service } from "./service.ts";
import type { WasmSources } from "./source.ts";

type Service = typeof service;

export interface Connection {
  service: Service | Remote<Service>;
  inWorker: boolean;
}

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

export async function openConnection(wasm: WasmSources): Promise<Connection> {
  const worker = (await attempt(startWorker)) ?? (await attempt(startImportingWorker));
  if (!worker) {
    const { service } = await import("./service.js");
    await service.start(wasm);
    return { service, inWorker: false };
  }
  const remote = wrap<Service>(worker);
  await remote.start(wasm, proxy(tellLabListeners)).catch((error: unknown) => {
    // The next try starts a worker of its own.
    worker.terminate();
    throw error;
  });
  return { service: remote, inWorker: true };
}
