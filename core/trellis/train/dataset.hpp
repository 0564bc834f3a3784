#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/lattice/lattice.hpp>
#include <trellis/model/model.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace trellis {

/// A teacher's probability of `label` at `token`, with `previous` before it if any token is.
struct SoftStep {
  int token = 0;
  std::int16_t previous = 0;
  std::int16_t label = 0;
  float probability = 0;
};

/// What is known of one sentence's labels.
struct Gold {
  static constexpr int unknown = -1;

  Path labels;  ///< `unknown` where the label is not given exactly.
  /// Empty unless some label is unknown. Then, for each token, the labels that it may have, in
  /// rising order.
  std::vector<std::vector<int>> allowed;
  float weight = 1;
  std::vector<SoftStep> soft;  ///< Empty unless a teacher gave the labels.

  bool is_partial() const { return !allowed.empty(); }
};

/// A corpus's labels, as indices.
struct Dataset {
  LabelSet labels;
  std::vector<Gold> gold;  ///< One for each sentence.

  /// Recognises the scheme, repairs labels that break it, and numbers them: O first, and the rest
  /// by type and name. With `partial`, ? and _ are unknown and A|B is one of a set.
  static Dataset of(Corpus& corpus, bool partial, const Notice& notice);
  /// For learning from the words alone: the sentences' weights, and no labels.
  static Dataset unlabelled(const Corpus& corpus, LabelSet labels);
};

/// The corpus's words, and those that are `known` already.
Vocabulary vocabulary_of(const Corpus& corpus, const Vocabulary& known);

}  // namespace trellis
