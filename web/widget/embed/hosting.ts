// Where the folder of Trellis is published, as people type that.

const script = import.meta.url;

/** The folder that this code came from. */
export const ownFolder = script.slice(0, script.lastIndexOf("/") + 1);

const localHost = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$)/;
const hostName = /^[\p{L}\d-]+(\.[\p{L}\d-]+)+(:\d+)?(\/|$)/u;

/**
 * The folder's address, with a slash at its end; or nothing, if this is no web address. A path
 * without a host stays one, for a folder on the same host as the page that holds the snippet.
 */
export function folderOf(typed: string): string | undefined {
  let folder = typed
    .trim()
    .replace(/[?#].*/s, "")
    .replace(/(^|\/)((index|embed)\.html?|widget\.js)$/, "$1");
  if (localHost.test(folder)) folder = `http://${folder}`;
  else if (hostName.test(folder)) folder = `https://${folder}`;
  else if (folder.startsWith("//")) folder = `https:${folder}`;
  folder = folder === "" ? "./" : folder.replace(/\/*$/, "/");
  if (/^https?:\/\//i.test(folder)) return URL.canParse(folder) ? new URL(folder).href : undefined;
  return /^[^/]*:|\\/.test(folder) ? undefined : folder.replaceAll(" ", "%20");
}

/** Nothing, for a path without a host. */
export function originOf(folder: string): string | undefined {
  return URL.canParse(folder) ? new URL(folder).origin : undefined;
}

/** Why readers may not reach the folder. */
export function hostingCaution(folder: string, isLink: boolean): string | undefined {
  const origin = originOf(folder);
  if (!origin) {
    return isLink ? "A link needs the host’s name too, as in example.org/trellis." : undefined;
  }
  if (localHost.test(new URL(origin).host)) {
    return (
      "This address works only on your own computer. Copy this site’s folder to a web host, and " +
      "give its address here."
    );
  }
  const isBlocked = origin.startsWith("http:") && !isLink;
  return isBlocked ? "A page on https will refuse to load anything from http." : undefined;
}
