// Looks inside the tagging of one sentence: its lattice, its likelihood, and why a label won.
#include <trellis/api/tagging.hpp>
#include <trellis/base/format.hpp>
#include <trellis/eval/reports/model_reports.hpp>

#include <cstring>

#include "engine.hpp"
#include "long_work.hpp"
#include "values.hpp"

namespace trellis::python {
namespace {

/// The floats of `count` rows without their padding, for NumPy to take over. row(index) gives each.
template <typename Row>
nb::object packed_rows(const Lattice& lattice, std::size_t count, const Row& row) {
  const std::size_t row_bytes = lattice.labels() * sizeof(float);
  nb::bytearray packed;
  packed.resize(count * row_bytes);
  for (std::size_t index = 0; index < count; ++index) {
    std::memcpy(static_cast<char*>(packed.data()) + index * row_bytes, row(index), row_bytes);
  }
  return packed;
}

const Sentence& only_sentence(TextBatch& batch) {
  if (batch.sentences()[0].size() == 0) throw Error("the sentence has no words");
  return batch.sentences()[0];
}

nb::dict lattice_of(Engine& engine, nb::handle given, nb::handle function,
                    const nb::dict& keywords) {
  const Engine::Loan batch = engine.borrow();
  const TagCall call(*engine.model(), keywords, {"constraints", "pin"});
  batch->start(call.decoding);
  add_one_sentence(*batch, given, function, call.text);
  const Sentence& sentence = only_sentence(*batch);
  Tagger& tagger = batch->tagger();
  const Marginals* marginals = without_gil([&]() -> const Marginals* {
    const bool is_possible = tagger.tag(sentence, batch->options()).score > minus_infinity;
    return is_possible && tagger.model().has_probabilities() ? &tagger.marginals() : nullptr;
  });

  const Lattice& lattice = tagger.lattice();
  const int labels = lattice.labels();
  const int tokens = lattice.tokens();
  nb::dict parts;
  parts["words"] = to_list(sentence.words());
  parts["width"] = labels;
  parts["start"] = packed_rows(lattice, 1, [&](int) { return lattice.start(); });
  parts["stop"] = packed_rows(lattice, 1, [&](int) { return lattice.stop(); });
  parts["node"] = packed_rows(lattice, tokens, [&](int token) { return lattice.node(token); });
  parts["pair"] = packed_rows(lattice, lattice.pair_count() * labels, [&](int row) {
    return lattice.pair(1 + row / labels) + (row % labels) * lattice.stride();
  });
  if (lattice.has_leave()) {
    parts["leave"] = packed_rows(lattice, tokens, [&](int token) { return lattice.leave(token); });
  }
  if (marginals == nullptr) return parts;
  parts["marginals"] =
      packed_rows(lattice, tokens, [&](int token) { return marginals->at(token); });
  parts["log_partition"] = marginals->log_partition();
  return parts;
}

double likelihood_of(Engine& engine, nb::handle given) {
  const Engine::Loan batch = engine.borrow();
  batch->start({});
  add_one_sentence(*batch, given, nb::none(), engine.model()->text);
  return without_gil([&] { return batch->tagger().log_likelihood(batch->sentences()[0]); });
}

/// `token` is an index, which may count from the end, or a word.
int find_token(const Sentence& sentence, nb::handle token) {
  const int size = static_cast<int>(sentence.size());
  if (nb::isinstance<nb::str>(token)) {
    const std::string word = string_of(token, "the word");
    for (int index = 0; index < size; ++index) {
      if (sentence.words()[index] == word) return index;
    }
    throw Error(fmt::format("the sentence has no token {}", quote(word)));
  }
  std::int64_t index = 0;
  if (!nb::try_cast(token, index)) refuse_value("the token must be an index or a word", token);
  if (index >= -size && index < size) return static_cast<int>(index < 0 ? index + size : index);
  throw nb::index_error(fmt::format("there is no token {} among {}", index, size).c_str());
}

nb::dict explain_token(Engine& engine, nb::handle given, nb::handle token, nb::handle function,
                       const nb::dict& keywords) {
  const Model& model = *engine.model();
  ExplainRequest request;
  OptionSet own;
  own.some_of(request, {"rival"});
  const TagCall call(model, keywords, {"constraints", "pin"}, own);
  request.decoding = call.decoding;
  const Engine::Loan batch = engine.borrow();
  batch->start(call.decoding);
  add_one_sentence(*batch, given, function, call.text);
  const Sentence& sentence = only_sentence(*batch);
  const int index = find_token(sentence, token);
  Explanation why;
  without_gil([&] {
    request.run(batch->tagger(), sentence, {&index, 1},
                [&why](const Explanation& found) { why = found; });
  });

  constexpr std::size_t listed_reasons = 8;
  nb::dict parts;
  parts["words"] = to_list(sentence.words());
  parts["token"] = index;
  parts["labels"] = to_list(model.labels.names_of(why.path));
  parts["score"] = why.score;
  parts["rival_labels"] = to_list(model.labels.names_of(why.rival));
  parts["rival_score"] = why.rival_score;
  parts["pattern"] = to_str(why.pattern);
  parts["text"] = to_str(explanation_text(model, sentence, why, listed_reasons));
  parts["reasons"] = list_of(why.reasons.size(), [&](std::size_t at) {
    const Explanation::Reason& reason = why.reasons[at];
    const ScorePart& part = reason.part;
    return nb::make_tuple(
        part.token, to_str(sentence.words()[part.token]), to_str(score_part_names[part.kind]),
        to_str(describe_reason(model, why, part)), part.score, reason.rival_score, reason.gap());
  });
  return parts;
}

}  // namespace

void bind_analysis(nb::module_& module) {
  using namespace nb::literals;
  module.def("lattice", lattice_of, "engine"_a, "given"_a, "function"_a.none(), "keywords"_a);
  module.def("log_likelihood", likelihood_of);
  module.def("explain", explain_token, "engine"_a, "given"_a, "token"_a.none(), "function"_a.none(),
             "keywords"_a);
}

}  // namespace trellis::python
