import { expose, transferHandlers } from "./comlink.ts";
import { service } from "./service.ts";

// Comlink would pass on an error's message, but not what else it holds, such as its `options`.
transferHandlers.get("throw")!.serialize = (thrown) => {
  const { value: error } = thrown as { value: Error };
  const { name, message } = error;
  return [{ isError: true, value: Object.assign({ name, message }, error) }, []];
};

expose(service);
postMessage("ready");
