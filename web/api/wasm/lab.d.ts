import type { LabModule } from "../bindings.ts";
import type { ModuleFactory } from "../modules.ts";

declare const create: ModuleFactory<LabModule>;
export default create;
