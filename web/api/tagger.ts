import type { Arrays, Handle, LabModule, TagModule } from "./bindings.ts";
import { flatErrors, forBindings } from "./corpus.ts";
import { known } from "./given.ts";
import { labModule, shared, tagModule } from "./modules.ts";
import { blaming, type LoadOptions, readSource, type Source } from "./source.ts";
import type * as Api from "./types/index.ts";
import { unpack } from "./unpack.ts";

type Names = Pick<Api.Packed, "labelNames" | "typeNames">;

/** Frees the models of a tagger that was dropped without dispose(). */
const abandoned = new FinalizationRegistry<Handle[]>(release);

function release(handles: Handle[]): void {
  for (const handle of handles.splice(0)) handle.delete();
}

function joinWords(tokens: Api.TokenInput): string {
  return ("words" in tokens ? tokens.words : tokens).join(" ");
}

/**
 * A loaded model. Results are plain values, which need no clean-up. The methods that return a
 * promise load the larger WebAssembly module when one of them is first called.
 */
export class Tagger {
  readonly info: Api.ModelInfo;
  readonly #module: TagModule;
  /** The model in #module, then its copy in the lab module if one was needed. None once disposed of. */
  readonly #handles: Handle[];
  readonly #loadInLab: () => Promise<LabModule>;
  /** Never handed out, since a caller may sort what it is given. */
  readonly #names: Names;

  /** @internal `bytes` is the model's file, or null if `module` is the lab module. */
  constructor(module: TagModule, handle: Handle, bytes: Uint8Array | null) {
    this.info = module.describeModel(handle);
    this.#names = { labelNames: [...this.info.labels], typeNames: [...this.info.types] };
    this.#module = module;
    this.#handles = [handle];
    this.#loadInLab = shared(async () => {
      const lab = await labModule();
      if (bytes && this.#handles.length > 0) this.#handles.push(lab.loadModel(bytes));
      return lab;
    });
    abandoned.register(this, this.#handles);
  }

  /** Cuts a text into sentences and tokens, and labels them. */
  tag(text: string, options?: Api.TagOptions): Api.Sentence[] {
    const arrays = this.#module.tagText(this.#handle(0), text, options, true);
    return unpack(text, Object.assign(arrays, this.#names));
  }

  /** The same as `tag`, in typed arrays, for bulk work. */
  tagPacked(text: string, options?: Api.TagOptions): Api.Packed {
    return this.#named(this.#module.tagText(this.#handle(0), text, options, false));
  }

  /** Labels one sentence that is already split. Offsets are into its words joined by spaces. */
  tagTokens(tokens: Api.TokenInput, options?: Api.TagOptions): Api.Sentence {
    const arrays = this.#module.tagTokens(this.#handle(0), tokens, options);
    return unpack(joinWords(tokens), this.#named(arrays))[0]!;
  }

  /** The `count` best labellings of one sentence, best first; or all, if there are fewer. */
  nbest(tokens: Api.TokenInput, count: number, options?: Api.TagOptions): Api.Sentence[] {
    const arrays = this.#module.nbest(this.#handle(0), tokens, count, options);
    return unpack(joinWords(tokens), this.#named(arrays));
  }

  /** Tags a text with greedy, beam and Viterbi at once, and says where they part. */
  compareDecoders(text: string, options?: Omit<Api.TagOptions, "decoder">): Api.Comparison {
    const found = this.#module.compareDecoders(this.#handle(0), text, options);
    return {
      greedy: this.#named(found.greedy),
      beam: this.#named(found.beam),
      viterbi: this.#named(found.viterbi),
      disagreements: found.disagreements,
    };
  }

  /** The offset past each sentence's last token. It tags nothing, and so is quick. */
  findSentenceEnds(text: string): Uint32Array {
    return this.#module.findSentenceEnds(this.#handle(0), text);
  }

  /** Labels a text, or sentences that are already split, as one document under rules. */
  tagWithRules(
    document: string | readonly Api.TokenInput[],
    options?: Api.RuleOptions,
  ): Promise<Api.Ruled> {
    return this.#inLab((lab, model) => {
      const { arrays, ...rest } = lab.tagWithRules(model, document, options);
      const packed = this.#named(arrays);
      const sentences =
        typeof document === "string"
          ? unpack(document, packed)
          : document.flatMap((tokens, at) => unpack(joinWords(tokens), packed, at, at + 1));
      return { sentences, ...rest };
    });
  }

  /** One sentence's lattice, with its marginals and the trace of each decoder. */
  analyse(tokens: Api.TokenInput, options?: Api.AnalysisOptions): Promise<Api.Analysis> {
    return this.#inLab((lab, model) => lab.analyse(model, tokens, options));
  }

  /** The features and weights that gave the token with this index its label. */
  explain(
    tokens: Api.TokenInput,
    token: number,
    options?: Api.ExplainOptions,
  ): Promise<Api.Explanation> {
    return this.#inLab((lab, model) => lab.explain(model, tokens, token, options));
  }

  /** The model's template, transitions and top features. */
  inspect(options?: Api.InspectOptions): Promise<Api.Inspection> {
    return this.#inLab((lab, model) => lab.inspect(model, options));
  }

  /** What the model's recurrent network makes of each token: its embeddings, states and gates. */
  lookInside(tokens: Api.TokenInput, options?: Api.InsideOptions): Promise<Api.NetworkToken[]> {
    return this.#inLab((lab, model) => lab.lookInside(model, tokens, options));
  }

  /** The logarithm of a sentence's probability, by the forward algorithm. Only an HMM has one. */
  logLikelihood(tokens: Api.TokenInput): Promise<number> {
    return this.#inLab((lab, model) => lab.logLikelihood(model, tokens));
  }

  /** Tags a text, and gives the file that `trellis tag` would write. */
  write(text: string, options?: Api.WriteOptions): Promise<string> {
    return this.#inLab((lab, model) => lab.write(model, text, options));
  }

  /** Scores the model on a labelled corpus, as `trellis eval` does. */
  evaluate(corpus: Api.CorpusSource, options?: Api.EvaluateOptions): Promise<Api.Evaluation> {
    return this.#inLab((lab, model) =>
      lab.evaluate(model, forBindings(corpus), flatErrors(options)),
    );
  }

  /**
   * Another tagger, which has these patterns before any that this one has. The two share their
   * weights, and either may be disposed of alone.
   */
  withPatterns(patterns: Api.Patterns): Promise<Tagger> {
    return this.#inLab((lab, model) => new Tagger(lab, lab.withPatterns(model, patterns), null));
  }

  /** Frees the model now, without waiting for the garbage collector. */
  dispose(): void {
    release(this.#handles);
  }

  #handle(index: number): Handle {
    const handle = this.#handles.at(index);
    if (!handle) throw new Error("this tagger has been disposed of");
    return handle;
  }

  async #inLab<Result>(call: (lab: LabModule, model: Handle) => Result): Promise<Result> {
    return call(await this.#loadInLab(), this.#handle(-1));
  }

  #named(arrays: Arrays): Api.Packed {
    const { labelNames, typeNames } = this.#names;
    return Object.assign(arrays, { labelNames: [...labelNames], typeNames: [...typeNames] });
  }
}

/**
 * A module's memory never shrinks, so a file that `tag` turns down would leave a copy's worth behind.
 * Beside a file of over this many bytes, the lab module is a small download.
 */
const largestForTag = 16e6;

/** Makes a tagger of a model's file, which it keeps; or, of null, one that marks nothing. */
export async function openModel(bytes: Uint8Array | null): Promise<Tagger> {
  const tag = await tagModule();
  const handle = bytes && bytes.length <= largestForTag && tag.loadModel(bytes);
  if (handle) return new Tagger(tag, handle, bytes);
  const lab = await labModule();
  return new Tagger(lab, bytes ? lab.loadModel(bytes) : lab.blankModel(), null);
}

/**
 * Loads a .trellis file: from an address, from its bytes, or in Node from a path. With `patterns`,
 * the source may be null, for no model.
 */
export async function loadTagger(
  source: Source | null,
  options: LoadOptions = {},
): Promise<Tagger> {
  const { onProgress, patterns } = known(options, "onProgress", "patterns");
  if (patterns) {
    const plain = await (source === null ? openModel(null) : loadTagger(source, { onProgress }));
    return plain.withPatterns(patterns).finally(() => plain.dispose());
  }
  const blame = blaming(source!);
  const reading = readSource(source!, onProgress).catch(blame);
  const [bytes] = await Promise.all([reading, tagModule()]);
  return openModel(bytes).catch(blame);
}
