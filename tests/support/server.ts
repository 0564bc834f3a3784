import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const mediaTypes: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export interface Reply {
  body?: string | Uint8Array;
  status?: number;
  /** Added to the usual ones. Write their names in lower case. */
  headers?: Record<string, string>;
  /** The last byte waits for this. */
  heldUntil?: Promise<unknown>;
}

export interface ServerOptions {
  /** The folder whose files are served. */
  folder?: string;
  /** Replies by path. What one leaves out comes from the file at that path. */
  replies?: Record<string, Reply>;
  /** Added to every reply. */
  headers?: Record<string, string>;
}

export interface TestServer {
  /** Such as "http://127.0.0.1:49152". */
  origin: string;
  /** The path of each request so far. */
  requests: string[];
  close: () => Promise<void>;
}

async function answer(path: string, options: ServerOptions, response: ServerResponse) {
  const file = path.endsWith("/") ? `${path}index.html` : path;
  const reply = options.replies?.[path] ?? {};
  let body = reply.body;
  if (options.folder !== undefined) {
    body ??= await readFile(join(options.folder, decodeURI(file))).catch(() => undefined);
  }
  const bytes = Buffer.from(body ?? "");
  response.writeHead(reply.status ?? (body === undefined ? 404 : 200), {
    "content-type": mediaTypes[extname(file)] ?? "application/octet-stream",
    "content-length": bytes.length,
    ...options.headers,
    ...reply.headers,
  });
  response.write(bytes.subarray(0, -1));
  await reply.heldUntil;
  response.end(bytes.subarray(-1));
}

/** A static host on a free loopback port. */
export async function serve(options: ServerOptions): Promise<TestServer> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const path = new URL(request.url ?? "/", "http://localhost").pathname;
    requests.push(path);
    void answer(path, options, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: async () => {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}
