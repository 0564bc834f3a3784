// Tags texts and sentences.
#include <trellis/api/tagging.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>

#include "keywords.hpp"
#include "long_work.hpp"
#include "messages.hpp"
#include "results.hpp"
#include "sentences.hpp"
#include "values.hpp"

namespace trellis::python {
namespace {

/// Starts the batch with a call's options, and returns those for cutting text.
TextOptions start_batch(TextBatch& batch, const nb::dict& keywords) {
  const Model& model = batch.tagger().model();
  const TagCall call(model, keywords,
                     {"decoder", "beam", "constraints", "rule", "pin", "confidence"});
  batch.start(call.decoding);
  if (call.decoding.confidence && !model.has_probabilities()) warn(no_confidences(model));
  return call.text;
}

/// A TaggedText for each of `texts`.
nb::object tag_texts(Engine& engine, const nb::tuple& texts, nb::handle function,
                     const nb::dict& keywords) {
  const Engine::Loan batch = engine.borrow();
  const TextOptions options = start_batch(*batch, keywords);
  std::vector<std::string> buffers(texts.size());
  std::vector<std::string_view> encoded;
  for (const nb::handle text : texts) {
    if (!nb::isinstance<nb::str>(text)) refuse_value("a text must be a str", text);
    encoded.push_back(utf8_of(text, buffers[encoded.size()]));
  }

  bool is_cut = false;
  const auto cut = [&] {
    for (const std::string_view text : encoded) batch->add(text, options);
    is_cut = true;
  };
  if (!function.is_none()) {
    cut();
    apply_feature_function(function, batch->sentences());
  }
  run_in_slices([&] {
    if (!is_cut) cut();
    return batch->step();
  });
  return text_results(engine, texts, *batch);
}

nb::object tag_sentence(Engine& engine, nb::handle given, nb::handle function,
                        const nb::dict& keywords) {
  const Engine::Loan batch = engine.borrow();
  const nb::object text = add_one_sentence(*batch, given, function, start_batch(*batch, keywords));
  run_in_slices([&] { return batch->step(); });
  return sentence_result(engine, text, batch->sentences()[0], batch->taggings()[0]);
}

nb::object list_best(Engine& engine, nb::handle given, int count, nb::handle function,
                     const nb::dict& keywords) {
  if (count < 1 || count > limits::nbest) {
    throw Error(fmt::format("the count must be from 1 to {}, not {}", limits::nbest, count));
  }
  const Engine::Loan batch = engine.borrow();
  const TagCall call(*engine.model(), keywords, {"constraints", "pin", "confidence"});
  batch->start(call.decoding);
  const nb::object text = add_one_sentence(*batch, given, function, call.text);
  const Sentence& sentence = batch->sentences()[0];
  const std::vector<Tagging> best = without_gil([&] {
    batch->tagger().score(sentence, batch->options().scoring);
    return batch->tagger().best(count, call.decoding.confidence);
  });
  return list_of(best.size(), [&](std::size_t rank) {
    return sentence_result(engine, text, sentence, best[rank]);
  });
}

nb::object write_tagged(const Engine& engine, nb::handle given, const nb::dict& keywords) {
  Notices notices;
  TagRequest request{.pins_run_on = true};
  ReadOptions reading{.notice = notices.listener()};
  OptionSet declared;
  request.declare(declared);
  declared.some_of(reading, {"tokenizer", "sentences"});
  fill_options(keywords, declared);
  const std::string text = string_of(given, "the text");
  std::string file;
  interruptibly([&] {
    write_text(engine.model(), text, request, reading,
               [&file](std::string_view piece) { file += piece; });
  });
  notices.flush();
  return to_str(file);
}

}  // namespace

void bind_tagging(nb::module_& module) {
  using namespace nb::literals;
  module.def("tag_texts", tag_texts, "engine"_a, "texts"_a, "function"_a.none(), "keywords"_a);
  module.def("tag_sentence", tag_sentence, "engine"_a, "given"_a, "function"_a.none(),
             "keywords"_a);
  module.def("nbest", list_best, "engine"_a, "given"_a, "count"_a, "function"_a.none(),
             "keywords"_a);
  module.def("write", write_tagged, "engine"_a, "text"_a.none(), "keywords"_a);
}

}  // namespace trellis::python
