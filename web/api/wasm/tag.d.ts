import type { TagModule } from "../bindings.ts";
import type { ModuleFactory } from "../modules.ts";

declare const create: ModuleFactory<TagModule>;
export default create;
