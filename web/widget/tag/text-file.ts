const largestText = 16 << 20;

/** Every character as the file has it, with its line ends and any byte order mark. */
export async function readTextFile(file: File): Promise<string> {
  if (file.size > largestText) {
    throw new Error(
      `${file.name} is over ${largestText >> 20} MiB. The command line’s “trellis tag” takes any size.`,
    );
  }
  const bytes = await file.arrayBuffer();
  // Notepad's "Unicode" is UTF-16, which begins with a mark of its byte order.
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[
    new Uint8Array(bytes).slice(0, 2).join()
  ];
  try {
    const text = new TextDecoder(encoding ?? "utf-8", { fatal: true, ignoreBOM: true }).decode(
      bytes,
    );
    // Without its mark, English in UTF-16 is valid UTF-8 with a zero after each letter.
    if (text.includes("\0")) throw new Error("it has zero bytes");
    return text;
  } catch (cause) {
    throw new Error(`${file.name} is not plain text in UTF-8. Save it as that first.`, { cause });
  }
}

/** As a text box would hold it. */
export async function readForBox(file: File): Promise<string> {
  return (await readTextFile(file)).replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}
