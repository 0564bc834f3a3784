#pragma once

#include <trellis/base/key_index.hpp>
#include <trellis/base/names.hpp>
#include <trellis/corpus/reader.hpp>
#include <trellis/encoders/encoder.hpp>
#include <trellis/labels/labels.hpp>
#include <trellis/model/catalog.hpp>
#include <trellis/text/fold.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace trellis {

/// What a model says of itself: where it came from, on what terms, and how well it does.
struct Card {
  std::vector<std::pair<std::string, std::string>> entries;

  /// Empty if there is no such entry.
  std::string_view get(std::string_view key) const;
  /// Replaces an entry with the same key. An empty value removes it.
  void set(std::string_view key, std::string_view value);
};

/// The words that a model saw in training, as hashes of their folded text.
struct Vocabulary {
  KeyIndex words;

  bool empty() const { return words.size() == 0; }
  bool contains(std::string_view word) const {
    return words.find(hash_folded(word)) != KeyIndex::missing;
  }
};

class ModelPatterns;

/// A trained model. It is used through a pointer to const, and threads may share it.
struct Model {
  std::string kind;  ///< How it was trained: "crf", "hmm" and so on.
  LabelSet labels;   ///< Those that it learnt, and then any that only its patterns give.
  bool has_named_labels = true;  ///< False for the states that Baum-Welch found by itself.
  Normalization normalization = Normalization::global;
  /// What the encoders' scores are divided by, so that its confidences are calibrated.
  float temperature = 1;
  TextOptions text;
  Layout layout;
  Card card;
  Vocabulary vocabulary;
  Encoders encoders;
  const Catalog* catalog = &small_catalog();  ///< Where its decoders are found.
  /// Null if it has none. Only with_patterns() and without_patterns() set these two.
  std::shared_ptr<const ModelPatterns> patterns;
  LabelSet labels_before_patterns = LabelSet();

  /// The labels that its encoders score.
  const LabelSet& learnt_labels() const { return patterns ? labels_before_patterns : labels; }
  bool has_spans() const { return labels.scheme() != Scheme::none; }
  bool has_probabilities() const { return normalization != Normalization::none; }

  TrainedEncoders trained() const { return {learnt_labels(), encoders}; }
};

}  // namespace trellis
