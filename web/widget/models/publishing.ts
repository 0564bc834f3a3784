// A model that was trained or opened here, made fit for others to download.
import { compressModel } from "../../api/engine.ts";
import { download } from "../base/files.ts";
import { includedModels } from "./catalogue.ts";
import { modelFile } from "./models.ts";

/** The name by which a widget finds the model in its folder `models`, where it replaces no other. */
export function publishedName(model: string): string {
  const name = model.replace(/\.trellis$/, "").replace(/[^\w-]+/g, "-");
  return includedModels.some(({ id }) => id === name) ? `my-${name}` : name;
}

/** As trained, a model names its features, which spell out its corpus. Compressed, it does not. */
export async function downloadForReaders(model: string): Promise<void> {
  const file = await compressModel(await modelFile(model));
  download(`${publishedName(model)}.trellis`, file, "application/octet-stream");
}
