// The timed JavaScript, which runs unchanged in Node and in Chromium.

/**
 * @typedef {{ tag(text: string): unknown, tagPacked(text: string): { labels: ArrayLike<number> } }} Tagger
 * @typedef {object} Libraries
 * @property {(bytes: Uint8Array) => Promise<Tagger>} loadTagger
 * @property {() => (text: string) => unknown} makeWink raw text to tokens and their tags
 * @property {(text: string) => unknown} compromise raw text to people, places and organisations
 * @typedef {{ upos: Uint8Array, ner: Uint8Array, warmUp: string, pieces: string[] }} Inputs
 */

/**
 * Warms the code up on other text, and then times each piece once, so that no cache has seen it.
 * @param {(text: string) => unknown} work
 * @param {Inputs} inputs
 * @param {string[]} pieces
 */
function secondsFor(work, { warmUp }, pieces) {
  for (let round = 0; round < 3; ++round) work(warmUp);
  const started = performance.now();
  for (const piece of pieces) work(piece);
  return (performance.now() - started) / 1000;
}

/**
 * For each of a few rounds, with new taggers: tokens a second, as Trellis counts tokens; and
 * milliseconds from a model's bytes to a result.
 * @param {Libraries} libraries
 * @param {Inputs} inputs
 */
export async function race({ loadTagger, makeWink, compromise }, inputs) {
  /** @param {Uint8Array} bytes */
  const timeLoading = async (bytes) => {
    const started = performance.now();
    (await loadTagger(bytes)).tag("It is ready.");
    return performance.now() - started;
  };
  const firstLoad = await timeLoading(inputs.upos);

  const counter = await loadTagger(inputs.upos);
  /** @param {(text: string) => unknown} work */
  const speedOf = (work, pieces = inputs.pieces) =>
    pieces.reduce((sum, piece) => sum + counter.tagPacked(piece).labels.length, 0) /
    secondsFor(work, inputs, pieces);
  /** @param {Uint8Array} bytes @param {"tag" | "tagPacked"} method */
  const ourSpeed = async (bytes, method, pieces = inputs.pieces) => {
    const tagger = await loadTagger(bytes);
    return speedOf((text) => tagger[method](text), pieces);
  };
  const few = inputs.pieces.slice(0, 6);
  const lines = inputs.pieces.join("\n").split("\n");
  const pages = Array.from({ length: lines.length / 15 }, (_, page) =>
    lines.slice(15 * page, 15 * (page + 1)).join("\n"),
  );
  const round = async () => ({
    firstLoad,
    load: await timeLoading(inputs.upos),
    packed: await ourSpeed(inputs.upos, "tagPacked"),
    objects: await ourSpeed(inputs.upos, "tag"),
    wink: speedOf(makeWink()),
    byPage: await ourSpeed(inputs.upos, "tag", pages),
    winkByPage: speedOf(makeWink(), pages),
    bySentence: await ourSpeed(inputs.upos, "tag", lines),
    entities: await ourSpeed(inputs.ner, "tag", few),
    compromise: speedOf(compromise, few),
  });
  const rounds = [];
  while (rounds.length < 5) rounds.push(await round());
  return rounds;
}
