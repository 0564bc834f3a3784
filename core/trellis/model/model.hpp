#pragma once

#include <trellis/base/key_index.hpp>
#include <trellis/base/names.hpp>
#include <trellis/corpus/reader.hpp>
#include <trellis/encoders/encoder.hpp>
#include <trellis/labels/labels.hpp>
#include <trellis/model/catalog.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace trellis {

/// What a model's scores mean.
enum class Normalization : std::uint8_t {
  global,  ///< log P(labels | words), up to one constant for the sentence.
  local,   ///< log P(labels | words), as a sum of one softmax for each step.
  joint,   ///< log P(labels, words): an HMM.
  none     ///< Margins, which are not probabilities.
};
inline constexpr Names<Normalization, 4> normalization_names{"normalisation",
                                                             {"global", "local", "joint", "none"}};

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

  static std::uint64_t key_of(std::string_view word);
  bool empty() const { return words.size() == 0; }
  bool contains(std::string_view word) const {
    return words.find(key_of(word)) != KeyIndex::missing;
  }
};

/// A trained model. It is used through a pointer to const, and threads may share it.
struct Model {
  std::string kind;  ///< How it was trained: "crf", "hmm" and so on.
  LabelSet labels;
  bool has_named_labels = true;  ///< False for the states that Baum-Welch found by itself.
  Normalization normalization = Normalization::global;
  TextOptions text;
  Layout layout;
  Card card;
  Vocabulary vocabulary;
  std::vector<std::shared_ptr<const Encoder>> encoders;
  const Catalog* catalog = &small_catalog();  ///< Where its decoders are found.

  bool has_spans() const { return labels.scheme() != Scheme::none; }
  bool has_probabilities() const { return normalization != Normalization::none; }

  /// Its encoder of that class, or null.
  template <typename Kind>
  const Kind* find_encoder() const {
    for (const auto& encoder : encoders) {
      if (encoder->kind() == Kind::name) return static_cast<const Kind*>(encoder.get());
    }
    return nullptr;
  }
};

}  // namespace trellis
