#pragma once

#include <trellis/api/decoding.hpp>
#include <trellis/model/document_tagger.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace trellis {

/// Tags texts that are in memory: start(), add() each text, step() until all is done, and read the
/// results. Short texts are tagged together, which is faster for a network. Make one for each
/// thread, and use it again, since it keeps its memory.
class TextBatch {
 public:
  struct Text {
    Range sentences;                  ///< Its place among sentences() and taggings().
    std::optional<RuleReport> rules;  ///< If a factor graph solver labelled it.
  };

  explicit TextBatch(std::shared_ptr<const Model> model) : tagger_(std::move(model)) {}
  TextBatch(const TextBatch&) = delete;
  TextBatch& operator=(const TextBatch&) = delete;

  /// Forgets the last texts. The pins' tokens are counted through all the sentences to come.
  void start(const Decoding& decoding);
  /// `text` must be valid UTF-8. Its tokens' offsets count code points.
  void add(std::string_view text, TextOptions options);
  /// Adds a text of one sentence, which is empty and for the caller to fill.
  Sentence& add_sentence();
  /// Tags some more sentences. Returns false once there are no more.
  bool step();

  std::span<const Text> texts() const { return texts_; }
  /// The caller may give them attributes, before the first step.
  std::span<Sentence> sentences() { return {sentences_.data(), count_}; }
  std::span<const Tagging> taggings() const { return {taggings_.data(), count_}; }

  /// For all else that can be asked of a sentence.
  Tagger& tagger() { return tagger_; }
  const TagOptions& options() const { return options_; }

 private:
  Sentence& next_sentence();
  std::size_t end_of_step(std::size_t limit) const;

  Tagger tagger_;
  TagOptions options_;
  std::vector<std::string> rules_;
  std::optional<DocumentTagger> documents_;
  std::optional<TextPins> pins_;
  Segmentation segmentation_;
  std::vector<Text> texts_;
  std::vector<Sentence> sentences_;  // Those past count_ are kept for their memory.
  std::vector<Tagging> taggings_;
  std::size_t count_ = 0;
  std::size_t tagged_sentences_ = 0;
  std::size_t tagged_texts_ = 0;
};

}  // namespace trellis
