// Models: loading, saving and describing them, and making others from them.
#include "engine.hpp"

#include <trellis/api/compressing.hpp>
#include <trellis/api/page_export.hpp>
#include <trellis/api/tagging.hpp>
#include <trellis/base/format.hpp>
#include <trellis/eval/reports/model_reports.hpp>
#include <trellis/model/feature_function.hpp>
#include <trellis/model/model_file.hpp>

#include <utility>

#include "keywords.hpp"
#include "long_work.hpp"
#include "messages.hpp"
#include "sentences.hpp"
#include "values.hpp"

namespace trellis::python {

Engine::Engine(std::shared_ptr<const Model> model) : model_(std::move(model)) {
  const LabelSet& labels = model_->labels;
  for (int index = 0; index < labels.size(); ++index) labels_.push_back(to_str(labels.name(index)));
  for (const std::string& name : labels.type_names()) types_.push_back(to_str(name));
}

Engine::Loan Engine::borrow() {
  if (idle_.empty()) idle_.push_back(std::make_unique<TextBatch>(model_));
  Loan loan(idle_.back().release(), {this});
  idle_.pop_back();
  return loan;
}

TagCall::TagCall(const Model& model, const nb::dict& keywords,
                 std::initializer_list<std::string_view> names, OptionSet others)
    : text(model.text) {
  if (keywords.empty()) return;
  ReadOptions reading;
  others.some_of(decoding, names);
  others.some_of(reading, {"tokenizer", "sentences"});
  fill_options(keywords, others);
  text = {reading.tokenizer.value_or(text.tokenizer), reading.sentences.value_or(text.sentences)};
}

nb::object add_one_sentence(TextBatch& batch, nb::handle given, nb::handle function,
                            TextOptions options) {
  std::string buffer;
  nb::object text = nb::borrow(given);
  if (nb::isinstance<nb::str>(given)) {
    batch.add(utf8_of(given, buffer), options);
    if (const std::size_t count = batch.sentences().size(); count != 1) {
      throw Error(
          fmt::format("this takes one sentence, and the text has {}; give its words, "
                      "such as tagger.tag(text)[0].words",
                      count));
    }
  } else {
    Sentence& sentence = batch.add_sentence();
    read_sentence(given, "the sentence", sentence);
    for (std::size_t token = 0, begin = 0; token < sentence.size(); ++token) {
      const std::string_view word = sentence.words()[token];
      (buffer += token == 0 ? "" : " ") += word;
      sentence.offsets.push_back({begin, begin + length_in(OffsetUnit::code_points, word)});
      begin = sentence.offsets.back().end + 1;
    }
    text = to_str(buffer);
  }
  apply_feature_function(function, batch.sentences());
  return text;
}

namespace {

/// The package itself holds a model to its feature function.
Engine load_engine(const nb::bytes& file, const nb::str& name) {
  const std::string_view bytes(file.c_str(), file.size());
  const std::string place = string_of(name, "a file's name");
  return Engine(without_gil([&] { return load_any_model_file(bytes, place); }));
}

nb::bytes save_engine(const Engine& engine) {
  return to_bytes(without_gil([&] { return save_model(*engine.model()); }));
}

nb::dict describe_engine(const Engine& engine) {
  const Model& model = *engine.model();
  nb::dict card;
  for (const auto& [key, text] : model.card.entries) card[to_str(key)] = to_str(text);
  nb::dict facts;
  facts["kind"] = to_str(model.kind);
  facts["labels"] =
      list_of(model.labels.size(), [&](int label) { return nb::borrow(engine.label(label)); });
  facts["types"] = to_list(model.labels.type_names());
  facts["scheme"] = to_str(scheme_names[model.labels.scheme()]);
  facts["tokenizer"] = to_str(tokenizer_names[model.text.tokenizer]);
  facts["has_probabilities"] = model.has_probabilities();
  facts["card"] = card;
  return facts;
}

nb::tuple inspect_engine(const Engine& engine, std::size_t top) {
  const Model& model = *engine.model();
  const Inspection found = without_gil([&] { return inspect(model, top); });
  return nb::make_tuple(to_str(inspection_json(model, found)),
                        to_str(inspection_text(model, found)));
}

Engine engine_with_patterns(const Engine& engine, const nb::dict& keywords) {
  PatternChoice patterns;
  ReadOptions reading;
  read_keywords(keywords, patterns, reading);
  return Engine(without_gil([&] { return patterns.add_to(engine.model(), reading.tokenizer); }));
}

Engine engine_with_card(const Engine& engine, const nb::dict& keywords) {
  CardChanges changes;
  read_keywords(keywords, changes);
  const auto model = std::make_shared<Model>(*engine.model());
  changes.apply(model->card);
  return Engine(model);
}

Engine compress_engine(const Engine& engine, nb::handle dev, nb::handle function,
                       const nb::dict& keywords) {
  Notices notices;
  Compression compression;
  ReadOptions reading{.notice = notices.listener()};
  read_keywords(keywords, compression, reading);
  const ReadCorpus read_dev = corpus_reader(dev, function);
  Engine smaller(interruptibly([&] {
    const Corpus held_out = read_dev ? read_dev(reading_for(*engine.model(), reading)) : Corpus();
    return compression.run(engine.model(), held_out).model;
  }));
  notices.flush();
  return smaller;
}

/// One of the site's one-file pages, with the model and the `files` inside it.
nb::object fill_page(const Engine& engine, const nb::str& page, const nb::dict& files,
                     const nb::dict& attributes) {
  PageExport exported;
  for (const auto [name, value] : attributes) {
    exported.attributes[string_of(name, "a name")] = string_of(value, "an attribute");
  }
  for (const auto [name, content] : files) {
    const auto bytes = nb::cast<nb::bytes>(content);
    exported.files[string_of(name, "a name")].assign(bytes.c_str(), bytes.size());
  }
  std::string html = string_of(page, "the page");
  return to_str(interruptibly([&] {
    exported.add_model("model", engine.model());
    return exported.fill_with_files(std::move(html));
  }));
}

}  // namespace

void bind_engine(nb::module_& module) {
  using namespace nb::literals;
  const nb::class_<Engine> engine(module, "Engine");
  module.attr("feature_function_key") = to_str(feature_function_key);
  module.def("load", load_engine);
  module.def("blank", [] { return Engine(std::make_shared<Model>(blank_model())); });
  module.def("save", save_engine);
  module.def("describe", describe_engine);
  module.def("inspect", inspect_engine);
  module.def("with_patterns", engine_with_patterns);
  module.def("with_card", engine_with_card);
  module.def("compress", compress_engine, "engine"_a, "dev"_a.none(), "function"_a.none(),
             "keywords"_a);
  module.def("fill_page", fill_page);
}

}  // namespace trellis::python
