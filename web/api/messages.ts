// The core names an option in a message as --its-name. Here that becomes `itsName`.
import { renamed } from "./options.ts";

/** What every call throws for bad input. */
export interface TrellisError extends Error {
  /** The options that the message names, as their keys: ["labelColumn"]. */
  options: string[];
}

// Each pattern first takes the user's quoted text whole, so that nothing inside it is changed.
const quotedOrFlag = /"(?:[^"\\]|\\.)*"|`[^`]*`|(?<=^|[ (])--(no-)?([a-z][a-z\d-]*)(?![\w-]|\.\w)/g;
const quotedOrKey = /"(?:[^"\\]|\\.)*"|`(\w+)(: false)?`/g;

/** A message of the core's, with its options named as JavaScript writes them. */
export function respell(message: string): string {
  return message.replace(quotedOrFlag, (whole, no?: string, name?: string) => {
    if (name === undefined) return whole;
    const key = renamed[name] ?? name.replace(/-./g, (pair) => pair[1]!.toUpperCase());
    return `\`${key}${no ? ": false" : ""}\``;
  });
}

/**
 * An error's or a notice's text, with each option named another way: say, by its field's label.
 * @param rename is told the option's key, and whether the message speaks of turning it off
 */
export function renameOptions(
  message: string,
  rename: (key: string, isOff: boolean) => string,
): string {
  return message.replace(quotedOrKey, (whole, key?: string, off?: string) =>
    key === undefined ? whole : rename(key, off !== undefined),
  );
}

/** The error for a respelt message. */
export function errorOf(message: string): TrellisError {
  const keys = [...message.matchAll(quotedOrKey)].flatMap((match) => match[1] ?? []);
  return Object.assign(new Error(message), { options: [...new Set(keys)] });
}
