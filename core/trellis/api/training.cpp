#include <trellis/api/training.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/plausibility.hpp>
#include <trellis/corpus/transforms/split.hpp>
#include <trellis/corpus/transforms/whole_records.hpp>
#include <trellis/model/feature_function.hpp>
#include <trellis/train/inheritance.hpp>

#include <utility>

namespace trellis {

void Training::declare(OptionSet& set) {
  options.declare(set);
  base.declare(set, options);
  set.number("hold-out-last", hold_out_last, 1, INT32_MAX,
             "Hold out the last N sentences, in place of --dev");
  patterns.declare(set);
  card.declare(set);
}

void Training::use_feature_function(std::string_view name) {
  SparseSetup& sparse = options.encoders.get<SparseSetup>();
  if (!sparse.feature_template) {
    PresetInputs inputs{
        .words = false, .attributes = true, .clusters = options.clusters.has_value()};
    for (const auto& list : sparse.word_lists) inputs.word_lists.push_back(list.name);
    sparse.feature_template = {std::string(name), preset_text(Preset::standard, inputs)};
  }
  auto& [file, text] = *sparse.feature_template;
  if (Template::parse(text, file).line_reading(Cell::Kind::attributes) == nullptr) {
    text += "\nU:%attributes[0]\n";
  }
  card.wanted.entries.emplace_back(feature_function_key, name);
}

Corpus Training::read(const ReadCorpus& source, ReadOptions reading) {
  patterns.inherit(options.init, !options.new_labels);
  options.tokenizer = reading.tokenizer;
  options.sentences = reading.sentences;
  // The shipped base comes only once the corpus is known, so options that tune it are checked then.
  const bool tunes_shipped = base.may_use_shipped() && options.tuning && options.can_take_base();
  const Recipe recipe(tunes_shipped ? TrainOptions() : options, false);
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
  if (options.sentences || options.names_its_model()) return corpus;
  options.sentences = rule_for_records(corpus);
  if (!options.sentences) return corpus;
  keeps_records_whole = true;
  join_records(corpus, *options.sentences);
  if (reading.summary) {
    reading.summary(fmt::format(
        "these texts are records, so the model keeps each whole, as with --sentences {}; "
        "--sentences auto would cut them as prose",
        sentence_rule_names[*options.sentences]));
  }
  return corpus;
}

Corpus Training::hold_out(Corpus& corpus, const ReadCorpus& dev, ReadOptions reading) const {
  refuse_if(dev && hold_out_last, "give --dev or --hold-out-last, not both");
  if (hold_out_last) return take_last(corpus, *hold_out_last, reading.notice);
  if (!dev) return {};
  if (!corpus.layout.label_column.empty()) reading.remembered = corpus.layout;
  if (corpus.tokenizer) reading.tokenizer = corpus.tokenizer;
  if (keeps_records_whole) reading.sentences = options.sentences;
  reading.has_partial_labels = options.partial;
  return dev(reading);
}

std::unique_ptr<Trainer> Training::start(Corpus corpus, Corpus held_out,
                                         const Notice& notice) const {
  return std::make_unique<Trainer>(std::move(corpus), std::move(held_out), options, notice);
}

Model Training::finish(Trainer& trainer) const {
  Model model = with_patterns(trainer.model(), patterns.sources);
  if (!base.verdict().empty()) model.card.set("base", base.verdict());
  sign(model.card);
  return model;
}

void Training::sign(Card& written) const {
  const Card inherited = written;
  card.apply(written);
  // The user's own credit and terms are no reason to lose those that the model is bound by.
  for (const char* key : {"credit", "terms"}) {
    if (!written.get(key).empty()) add_to_card(written, key, inherited.get(key));
  }
}

}  // namespace trellis
