#pragma once

#include <trellis/neural/subwords/byte_pairs.hpp>
#include <trellis/neural/subwords/unigram.hpp>
#include <trellis/neural/subwords/word_piece.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace trellis {

/// A piece that was added to a vocabulary after pretraining. It is kept whole wherever it is found.
struct AddedToken {
  std::string text;
  std::uint32_t number = 0;
  bool is_normalized = true;   ///< Whether it is sought in the normalized text, or in the raw.
  bool is_whole_word = false;  ///< Whether it may not touch a letter or a digit.
};

/// How a transformer cuts words into pieces. Copies are cheap, and threads may share one.
class Subwords {
 public:
  using Algorithm = std::variant<WordPiece, BytePairs, Unigram>;

  struct Scratch {
    std::string normalized;
    BytePairs::Scratch byte_pairs;
    Unigram::Scratch unigram;
  };

  /// Throws if the vocabulary lacks a special piece that is needed.
  explicit Subwords(Algorithm algorithm, std::vector<AddedToken> added = {});

  const Algorithm& algorithm() const;
  std::span<const AddedToken> added_tokens() const;
  /// Those of the algorithm, without the added tokens.
  const StringList& pieces() const;
  /// One more than the greatest number of a piece.
  std::size_t size() const;
  /// The pieces that go before and after a text.
  std::uint32_t opening() const;
  std::uint32_t closing() const;

  /// Appends the numbers of the pieces of `word`, which is valid UTF-8: always at least one.
  void append(std::string_view word, std::vector<std::uint32_t>& numbers, Scratch& scratch) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace trellis
