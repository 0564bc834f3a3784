/** Hands the user a file that was made in the page. */
export function download(name: string, content: string | Uint8Array, type: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content as BlobPart], { type }));
  link.download = name;
  link.click();
  // The browser reads the file some time after the click.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Asks the user for files. Resolves to none if they cancel. */
export function chooseFiles(accept = "", multiple = true): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", accept, multiple });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

export async function chooseFile(accept: string): Promise<File | undefined> {
  return (await chooseFiles(accept, false))[0];
}
