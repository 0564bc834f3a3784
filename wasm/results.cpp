#include "results.hpp"

#include <trellis/base/limits.hpp>
#include <trellis/lattice/search_error.hpp>

#include <algorithm>
#include <limits>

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

val Packer::finish() const {
  const val none = val::undefined();
  return object_of({
      {"tokenStarts", typed_array(token_starts_)},
      {"tokenEnds", typed_array(token_ends_)},
      {"labels", typed_array(labels_)},
      {"tokenConfidences", has_confidences_ ? typed_array(token_confidences_) : none},
      {"illegal", may_be_illegal_ ? typed_array(illegal_) : none},
      {"spanFirstTokens", typed_array(span_first_tokens_)},
      {"spanEndTokens", typed_array(span_end_tokens_)},
      {"spanTypes", typed_array(span_types_)},
      {"spanConfidences", has_confidences_ ? typed_array(span_confidences_) : none},
      {"spanPatterns", has_patterns_ ? typed_array(span_is_match_) : none},
      {"sentenceEnds", typed_array(sentence_ends_)},
      {"sentenceSpanEnds", typed_array(sentence_span_ends_)},
      {"scores", typed_array(scores_)},
  });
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
