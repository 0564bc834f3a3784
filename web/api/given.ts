// Checks the few options that the wrapper reads itself. The core checks all the rest.
import { errorOf } from "./messages.ts";

/** A copy of an object of options, which may be a Map, that is safe to take apart. */
export function plain<Options extends object>(options: Options | undefined): Options {
  if (options instanceof Map) return Object.fromEntries(options) as Options;
  if (typeof (options ?? {}) !== "object") throw errorOf("the options must be an object or a Map");
  return { ...options } as Options;
}

/** The same, but it throws on a key that is not listed. */
export function known<Options extends object>(
  given: Options | undefined,
  ...keys: (keyof Options & string)[]
): Options {
  const options = plain(given);
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined || (keys as string[]).includes(key)) continue;
    throw errorOf(`unknown option ${JSON.stringify(key)}; choose ${keys.join(" or ")}`);
  }
  return options;
}
