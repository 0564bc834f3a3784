// Training, a step at a time. The wrapper runs the loop, so that it can stop between steps.
#include <trellis/model/compression.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/train/trainer.hpp>

#include <algorithm>
#include <memory>

#include "../inputs.hpp"
#include "corpora.hpp"

namespace trellis::wasm {
namespace {

struct Training {
  Notices notices;
  std::optional<Trainer> trainer;
};

std::optional<NamedText> named_text(const Fields& fields, const char* name) {
  const val text = fields.value_or(name, val::undefined());
  if (text.isUndefined()) return std::nullopt;
  return NamedText{name, read_as<std::string>(text, name)};
}

TrainOptions train_options_of(const Fields& fields) {
  TrainOptions options;
  for (const auto& [name, value] : fields.nested("flags").entries()) {
    options.set(name, read_as<std::string>(value, name));
  }
  fields.get("constraints", options.constraints);
  fields.get("smoothing", options.smoothing);
  fields.get("tokenizer", tokenizer_names, options.tokenizer);
  fields.get("sentences", sentence_rule_names, options.sentences);
  options.feature_template = named_text(fields, "template");
  options.clusters = named_text(fields, "clusters");
  options.recurrent.vectors = named_text(fields, "vectors");
  options.tag_dictionary = named_text(fields, "tagDictionary");
  for (const auto& [name, text] : fields.nested("wordLists").entries()) {
    options.word_lists.push_back({name, {name, read_as<std::string>(text, "a word list")}});
  }
  if (val bytes; fields.get("init", bytes)) options.init = load_model(read_bytes(bytes), "init");
  return options;
}

Corpus held_out_of(const Fields& fields, Corpus& corpus, const Notice& notice) {
  const val dev = fields.value_or("dev", val::undefined());
  int last = 0;
  if (!fields.get("holdOutLast", last)) {
    if (dev.isUndefined()) return {};
    return corpus_of(dev, {.remembered = corpus.layout, .notice = notice});
  }
  if (!dev.isUndefined()) throw Error("give dev or holdOutLast, not both");
  const std::size_t size = corpus.sentences.size();
  return take_sentences(corpus, size - std::min<std::size_t>(last, size), size);
}

val start_training(const val& source, const val& given) {
  const Fields fields(given, "the options");
  TrainOptions options = train_options_of(fields);
  auto training = std::make_unique<Training>();
  const Notice notice = training->notices.listener();
  Corpus corpus = corpus_of(source, {.needs_labels = !uses_baum_welch(options),
                                     .tokenizer = options.tokenizer,
                                     .sentences = options.sentences,
                                     .notice = notice});
  Corpus held_out = held_out_of(fields, corpus, notice);
  training->trainer.emplace(std::move(corpus), std::move(held_out), std::move(options), notice);
  return val(std::move(training));
}

val step_training(Training& training) { return val(training.trainer->step()); }

val passes_of(const Trainer& trainer) {
  return map_to_array(trainer.passes(), [](const PassReport& pass) {
    const val score = pass.score ? val(*pass.score) : val::undefined();
    return object_of({{"loss", pass.loss}, {"score", score}});
  });
}

val training_progress(Training& training) {
  const Trainer& trainer = *training.trainer;
  const double done = trainer.passes().size() + trainer.pass_fraction();
  const int epochs = trainer.plan().epochs;
  return object_of({{"fraction", trainer.is_finished() ? 1 : done / epochs},
                    {"epochs", epochs},
                    {"passes", passes_of(trainer)}});
}

val finish_training(Training& training, const val& card) {
  Model model = training.trainer->model();
  for (const auto& [key, text] : Fields(card, "card").entries()) {
    model.card.set(key, read_as<std::string>(text, "each entry of the card"));
  }
  return object_of({{"model", byte_array(save_model(model))},
                    {"passes", passes_of(*training.trainer)},
                    {"notices", training.notices.to_js()}});
}

val feature_template(const val& preset) {
  return val(preset_text(preset_names.parse(read_as<std::string>(preset, "the preset"))));
}

val compress_model(const val& bytes, const val& given) {
  const Fields options(given, "the options");
  const auto model = load_model(read_bytes(bytes), "");
  if (int size = 0; options.get("maxBytes", size)) {
    return byte_array(save_model(compress_to_size(*model, std::max(size, 0))));
  }
  const auto threshold = options.value_or<double>("prune", default_prune_threshold);
  return byte_array(save_model(compress(*model, static_cast<float>(threshold))));
}

}  // namespace

EMSCRIPTEN_BINDINGS(training) {
  expose_handle<Training>("Training");
  expose<start_training>("startTraining");
  expose<step_training>("stepTraining");
  expose<training_progress>("trainingProgress");
  expose<finish_training>("finishTraining");
  expose<feature_template>("featureTemplate");
  expose<compress_model>("compressModel");
}

}  // namespace trellis::wasm
