// These tests run the package as it is built, in dist/, and take its types from its source.
import type * as Index from "../../web/api/index.ts";
import type * as Modules from "../../web/api/modules.ts";
import { projectPath } from "../support/paths.ts";

export type * from "../../web/api/index.ts";

export const trellis = (await import(projectPath("dist/index.js"))) as typeof Index;
export const modules = (await import(projectPath("dist/modules.js"))) as typeof Modules;
