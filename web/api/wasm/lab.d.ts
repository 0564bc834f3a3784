import type { LabModule, ModuleFactory } from "../bindings.ts";

declare const create: ModuleFactory<LabModule>;
export default create;
