#pragma once

#include <trellis/base/key_index.hpp>
#include <trellis/base/string_list.hpp>
#include <trellis/neural/subwords/character_map.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// XLM-R's way of cutting words: into the pieces that are likeliest under a unigram language model.
/// Threads may share one.
class Unigram {
 public:
  /// Begins each piece that begins a word.
  static constexpr std::string_view word_mark = "▁";

  struct Scratch {
    /// The best way to cut the bytes before some place, and the last piece of it.
    struct Best {
      double score;
      std::size_t begin;
      std::uint32_t piece;
    };
    std::string run;
    std::vector<Best> best;
  };

  /// `scores` has each piece's log probability. Throws if there is no <unk>.
  Unigram(StringList pieces, std::vector<float> scores, CharacterMap normalizer);

  const StringList& pieces() const { return pieces_; }
  std::span<const float> scores() const { return scores_; }
  const CharacterMap& normalizer() const { return normalizer_; }

  /// Appends the numbers of the pieces of a word that has been through normalizer().
  void append(std::string_view normalized, std::vector<std::uint32_t>& numbers,
              Scratch& scratch) const;

 private:
  void end_run(std::vector<std::uint32_t>& numbers, Scratch& scratch) const;

  StringList pieces_;
  std::vector<float> scores_;
  CharacterMap normalizer_;
  KeyIndex index_;
  std::size_t longest_ = 0;  // In bytes.
  std::uint32_t unknown_;
  double unknown_score_ = 0;
};

}  // namespace trellis
