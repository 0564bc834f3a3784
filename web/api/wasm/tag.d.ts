import type { TagModule, ModuleFactory } from "../bindings.ts";

declare const create: ModuleFactory<TagModule>;
export default create;
