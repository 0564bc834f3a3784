// Two models for the lesson on label bias. They are trained in the page, in a few milliseconds.
import { loadTagger, type ModelKind, type RemoteTagger, train } from "../../api/engine.ts";
import { shared } from "../../api/modules.ts";

export const toyCorpus = {
  name: "thomas.txt",
  content: "Thomas/B-PER Jefferson/I-PER\n".repeat(30) + "Thomas/B-LOC Hall/I-LOC\n".repeat(10),
};

function toy(model: ModelKind): () => Promise<RemoteTagger> {
  return shared(async () => {
    const trained = await train(toyCorpus, { model, features: "word", optimizer: "lbfgs" });
    return loadTagger(trained.model);
  });
}

export const toys = new Map([
  ["toy-memm", toy("memm")],
  ["toy-crf", toy("crf")],
]);
