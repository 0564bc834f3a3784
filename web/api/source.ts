import type { Patterns } from "./types/tagging.ts";

/** An address, a file's content, or in Node a path. */
export type Source = string | URL | ArrayBuffer | ArrayBufferView;

export interface DownloadProgress {
  /** Bytes so far. */
  loaded: number;
  /** Bytes in all, where the server has said so. */
  total?: number;
}

export type DownloadListener = (progress: DownloadProgress) => void;

export interface LoadOptions {
  /** Patterns for the tagger to have, as `withPatterns` takes them. */
  patterns?: Patterns;
  /** Hears how a download is going. */
  onProgress?: DownloadListener;
}

export interface WasmSources {
  tag?: Source;
  lab?: Source;
  /** en-base.trellis, which train() tries on a small corpus. */
  base?: Source;
}

export function isAddress(source: Source): source is string | URL {
  return typeof source === "string" || source instanceof URL;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A handler that throws an error again, with the name of the source that it came from. */
export function blaming(source: Source): (cause: unknown) => never {
  const name = isAddress(source) ? String(source) : "the given bytes";
  return (cause) => {
    throw new Error(`Cannot load ${name}: ${messageOf(cause)}`, { cause });
  };
}

export function viewBytes(bytes: ArrayBuffer | ArrayBufferView): Uint8Array {
  if (ArrayBuffer.isView(bytes)) {
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }
  // This test, unlike instanceof, also holds for a buffer from another frame.
  if (Object.prototype.toString.call(bytes) === "[object ArrayBuffer]") {
    return new Uint8Array(bytes);
  }
  throw new TypeError("expected a string, a URL, an ArrayBuffer or a typed array");
}

async function readBody(response: Response, onProgress: DownloadListener): Promise<Uint8Array> {
  const length = Number(response.headers.get("content-length"));
  const isCompressed = response.headers.has("content-encoding");
  let loaded = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      loaded += chunk.length;
      // The length of a compressed reply is not that of the bytes that are counted here.
      onProgress(isCompressed || loaded > length ? { loaded } : { loaded, total: length });
      controller.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
}

/** A browser does not tell a script why it refused a request. */
const refusal =
  "the request was refused, or there is no connection. A host other than the page's must send " +
  "Access-Control-Allow-Origin, and a Content Security Policy must list it under connect-src.";

async function download(address: string | URL, onProgress?: DownloadListener): Promise<Uint8Array> {
  const response = await fetch(address).catch((cause: unknown) => {
    throw new Error(refusal, { cause });
  });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const bytes = await readBody(response, onProgress ?? (() => undefined));
  // Many hosts answer a wrong address with their front page, and call that success.
  if (/^\s*<(!doctype|html|head|body)/i.test(new TextDecoder().decode(bytes.subarray(0, 64)))) {
    throw new Error("the server sent a web page in its place. Check the address.");
  }
  return bytes;
}

/** Node's file system, reached without an import that a bundler would try to follow. */
function fileSystem() {
  const { process } = globalThis as { process?: Partial<NodeJS.Process> };
  return process?.getBuiltinModule?.("node:fs/promises");
}

/** The bytes that a source stands for: a copy, so that the caller may reuse its own. */
export async function readSource(
  source: Source,
  onProgress?: DownloadListener,
): Promise<Uint8Array> {
  if (!isAddress(source)) return viewBytes(source).slice();
  const files = fileSystem();
  const address = String(source);
  if (!files || /^(https?|data|blob):/i.test(address)) return download(source, onProgress);
  return files.readFile(address.startsWith("file:") ? new URL(address) : address);
}
