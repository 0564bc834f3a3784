#pragma once

#include <trellis/base/string_list.hpp>
#include <trellis/neural/layers/attention.hpp>
#include <trellis/neural/subwords/subwords.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace trellis {

/// Sentences as a transformer reads them: windows of pieces, each between [CLS] and [SEP], end to
/// end. A sentence that does not fit one window gets several, which overlap, and each of its words
/// is read in a window that gives it context on both sides.
class PieceWindows {
 public:
  /// A word's scores are those of its first piece.
  struct Word {
    std::size_t sentence = 0;  ///< From 0, in the order added.
    int token = 0;
    std::size_t row = 0;
    std::size_t pieces = 1;  ///< Those of its pieces that are in the window.
  };

  /// Some windows, with all that is in them. Rows count from its own first.
  struct Group {
    std::span<const RowRange> windows;
    std::span<const std::uint32_t> pieces;
    std::span<const Word> words;
  };

  /// Fewer positions would leave no room for a piece.
  static constexpr std::size_t least_positions = 3;

  /// A window has at most `positions` rows. `vocabulary` must outlive this.
  PieceWindows(const Subwords& vocabulary, std::size_t positions);

  void clear();
  void add_sentence(const StringList& words);

  /// Windows are gathered into groups of a bounded size, so that the memory for reading one is too.
  std::size_t group_count() const { return group_starts_.size(); }
  Group group(std::size_t index) const;

 private:
  struct Counts {
    std::size_t windows = 0;
    std::size_t pieces = 0;
    std::size_t words = 0;
  };

  std::size_t add_window(std::span<const std::uint32_t> pieces);

  const Subwords* vocabulary_;
  std::size_t room_;
  std::size_t sentences_ = 0;
  std::vector<RowRange> windows_;
  std::vector<std::uint32_t> pieces_;
  std::vector<Word> words_;
  std::vector<Counts> group_starts_;
  std::vector<std::uint32_t> sentence_pieces_;
  std::vector<std::size_t> word_starts_;
  Subwords::Scratch scratch_;
};

}  // namespace trellis
