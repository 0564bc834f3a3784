import { createService, type Request } from "./service.ts";

const take = createService((reply) => postMessage(reply));
addEventListener("message", (event: MessageEvent<Request>) => take(event.data));
postMessage("ready");
