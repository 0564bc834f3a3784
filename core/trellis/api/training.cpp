#include <trellis/api/training.hpp>

#include <trellis/corpus/plausibility.hpp>
#include <trellis/corpus/transforms/split.hpp>

#include <utility>

namespace trellis {

void Training::declare(OptionSet& set) {
  options.declare(set);
  set.number("hold-out-last", hold_out_last, 1, INT32_MAX,
             "Hold out the last N sentences, in place of --dev");
  card.declare(set);
}

Corpus Training::read(const ReadCorpus& source, ReadOptions reading) {
  options.tokenizer = reading.tokenizer;
  options.sentences = reading.sentences.value_or(SentenceRule::automatic);
  if (Recipe(options).hidden_states()) {
    reading.needs_labels = false;
    if (options.init && !reading.tokenizer) reading.tokenizer = options.init->text.tokenizer;
  }
  reading.has_partial_labels = options.partial;
  Corpus corpus = source(reading);
  options.partial |= corpus.has_unknown_labels();
  // A model that goes on may well be told that some sentences have nothing to mark.
  if (reading.needs_labels && !options.init) require_something_labelled(corpus);
  return corpus;
}

std::unique_ptr<Trainer> Training::start(Corpus corpus, const ReadCorpus& dev,
                                         ReadOptions reading) const {
  refuse_if(dev && hold_out_last, "give --dev or --hold-out-last, not both");
  Corpus held_out;
  if (hold_out_last) {
    held_out = take_last(corpus, *hold_out_last, reading.notice);
  } else if (dev) {
    if (!corpus.layout.label_column.empty()) reading.remembered = corpus.layout;
    if (corpus.tokenizer) reading.tokenizer = corpus.tokenizer;
    reading.has_partial_labels = options.partial;
    held_out = dev(reading);
  }
  return std::make_unique<Trainer>(std::move(corpus), std::move(held_out), options, reading.notice);
}

Model Training::finish(Trainer& trainer) const {
  Model model = trainer.model();
  card.apply(model.card);
  return model;
}

}  // namespace trellis
