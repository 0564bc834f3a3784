#include <trellis/api/training.hpp>
#include <trellis/train/inheritance.hpp>

#include <trellis/corpus/plausibility.hpp>
#include <trellis/corpus/transforms/split.hpp>

#include <utility>

namespace trellis {

void Training::declare(OptionSet& set) {
  options.declare(set);
  set.number("hold-out-last", hold_out_last, 1, INT32_MAX,
             "Hold out the last N sentences, in place of --dev");
  patterns.declare(set);
  card.declare(set);
}

Corpus Training::read(const ReadCorpus& source, ReadOptions reading) {
  patterns.inherit(options.init, !options.new_labels);
  options.tokenizer = reading.tokenizer;
  options.sentences = reading.sentences;
  const Recipe recipe(options, false);
  reading.needs_labels = !recipe.hidden_states();
  if (recipe.request().keeps_labels) {
    const Model& old = *options.init;
    if (!reading.tokenizer) reading.tokenizer = old.text.tokenizer;
    if (!reading.sentences) reading.sentences = old.text.sentences;
    // CoNLL-U has several kinds of label, and the model's are the ones to go on with.
    if (old.layout.format == Format::conllu) reading.remembered = old.layout;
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
  Model model = with_patterns(trainer.model(), patterns.sources);
  const Card inherited = model.card;
  card.apply(model.card);
  // The user's own credit and terms are no reason to lose those that the model is bound by.
  for (const char* key : {"credit", "terms"}) {
    if (!model.card.get(key).empty()) add_to_card(model.card, key, inherited.get(key));
  }
  return model;
}

}  // namespace trellis
