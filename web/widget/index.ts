// The entry of widget.js. Importing it registers <trellis-tagger>.
export { setWasmSources } from "../api/engine.ts";
export { TrellisTagger } from "./element.ts";
export type { TrellisEvents } from "./base/events.ts";
export { provideModel } from "./models/models.ts";
