import { expose, transferHandlers } from "./comlink.ts";
import { service } from "./service.ts";

// Comlink would pass on an error's message, but not what else it holds, such as its `options`.
transferHandlers.get("throw")!.serialize = (thrown) => {
  const { value: error } = thrown as { value: Error };
  return [{ isError: true, value: { ...error, name: error.name, message: error.message } }, []];
};

expose(service);
postMessage("ready");
