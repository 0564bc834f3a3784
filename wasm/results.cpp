#include "results.hpp"

#include <trellis/base/limits.hpp>
#include <trellis/lattice/search_error.hpp>

#include <emscripten.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <utility>

struct ArrayPlace {
  const void* data;
  int size;  // Or -1, for an array that is left out.
};

// To set each property from C++ would take as long as tagging a sentence.
// clang-format off
EM_JS_DEPS(packed, "$Emval");
EM_JS(emscripten::EM_VAL, trellis_packed, (const ArrayPlace* places, bool copies), {
  let at = places >>> 2;
  const next = (heap) => {
    const first = HEAPU32[at++] / heap.BYTES_PER_ELEMENT, size = HEAP32[at++];
    if (size >= 0) return copies ? heap.slice(first, first + size) : heap.subarray(first, first + size);
  };
  const packed = {
    tokenStarts: next(HEAPU32), tokenEnds: next(HEAPU32), labels: next(HEAPU16),
    spanFirstTokens: next(HEAPU32), spanEndTokens: next(HEAPU32), spanTypes: next(HEAPU16),
    sentenceEnds: next(HEAPU32), sentenceSpanEnds: next(HEAPU32), scores: next(HEAPF64),
  };
  let more;
  if ((more = next(HEAPF32))) packed.tokenConfidences = more;
  if ((more = next(HEAPF32))) packed.spanConfidences = more;
  if ((more = next(HEAPU8))) packed.illegal = more;
  if ((more = next(HEAPU8))) packed.spanPatterns = more;
  return Emval.toHandle(packed);
});
// clang-format on

namespace trellis::wasm {

static_assert(limits::labels <= std::numeric_limits<std::uint16_t>::max());

Packer::Packer(const Model& model, const TagOptions& options, std::size_t tokens)
    : label_set_(model.labels),
      has_confidences_(options.confidence && model.has_probabilities()),
      may_be_illegal_(!options.scoring.constraints),
      has_patterns_(model.patterns != nullptr) {
  token_starts_.reserve(tokens);
  token_ends_.reserve(tokens);
  labels_.reserve(tokens);
}

void Packer::add(const Sentence& sentence, const Tagging& tagging) {
  const std::size_t first = labels_.size();
  for (const Range& offsets : sentence.offsets) {
    token_starts_.push_back(offsets.begin);
    token_ends_.push_back(offsets.end);
  }
  labels_.insert(labels_.end(), tagging.labels.begin(), tagging.labels.end());
  for (const Span& span : tagging.spans) {
    span_first_tokens_.push_back(first + span.begin);
    span_end_tokens_.push_back(first + span.end);
    span_types_.push_back(span.type);
  }
  sentence_ends_.push_back(labels_.size());
  sentence_span_ends_.push_back(span_types_.size());
  scores_.push_back(tagging.score);
  if (has_confidences_) add_confidences(tagging);
  if (may_be_illegal_) add_illegal(tagging);
  if (!has_patterns_) return;
  span_is_match_.resize(span_types_.size());
  std::ranges::copy_backward(tagging.span_is_match, span_is_match_.end());
}

void Packer::add_confidences(const Tagging& tagging) {
  // A sentence that an HMM holds impossible has none, and gets zeros.
  const auto append = [](const std::vector<float>& more, std::size_t size,
                         std::vector<float>& all) {
    all.insert(all.end(), more.begin(), more.end());
    all.resize(size);
  };
  append(tagging.token_confidences, labels_.size(), token_confidences_);
  append(tagging.span_confidences, span_types_.size(), span_confidences_);
}

void Packer::add_illegal(const Tagging& tagging) {
  const std::size_t first = illegal_.size();
  illegal_.resize(labels_.size());
  std::vector<int> tokens;
  label_set_.find_illegal(tagging.labels, tokens);
  for (const int token : tokens) illegal_[first + token] = 1;
}

val Packer::lend() && {
  static std::optional<Packer> last;
  return last.emplace(std::move(*this)).arrays(false);
}

val Packer::arrays(bool copies) const {
  const auto place = [](const auto& numbers, bool is_given = true) {
    return ArrayPlace{numbers.data(), is_given ? static_cast<int>(numbers.size()) : -1};
  };
  const std::array places{place(token_starts_),
                          place(token_ends_),
                          place(labels_),
                          place(span_first_tokens_),
                          place(span_end_tokens_),
                          place(span_types_),
                          place(sentence_ends_),
                          place(sentence_span_ends_),
                          place(scores_),
                          place(token_confidences_, has_confidences_),
                          place(span_confidences_, has_confidences_),
                          place(illegal_, may_be_illegal_),
                          place(span_is_match_, has_patterns_)};
  return val::take_ownership(trellis_packed(places.data(), copies));
}

val label_names_of(const LabelSet& labels) {
  return array_of(labels.size(), [&](int label) { return labels.name(label); });
}

val info_of(const Model& model) {
  const val card = map_to_array(model.card.entries, [](const auto& entry) {
    return entry_of(entry.first, val(entry.second));
  });
  return object_of({
      {"kind", model.kind},
      {"labels", label_names_of(model.labels)},
      {"types", plain_array(model.labels.type_names())},
      {"scheme", to_js(scheme_names[model.labels.scheme()])},
      {"normalisation", to_js(normalization_names[model.normalization])},
      {"probabilistic", model.has_probabilities()},
      {"tokenizer", to_js(tokenizer_names[model.text.tokenizer])},
      {"sentences", to_js(sentence_rule_names[model.text.sentences])},
      {"card", record_of(card)},
  });
}

val disagreement_of(const Lattice& lattice, const Beam& greedy, const Beam& beam,
                    const Path& best) {
  constexpr int widest_tried = 64;
  return object_of({{"greedyLeftAt", to_js(fell_off_at(greedy, best))},
                    {"beamLostAt", to_js(fell_off_at(beam, best))},
                    {"leastWidth", to_js(least_exact_width(lattice, best, widest_tried))}});
}

}  // namespace trellis::wasm
