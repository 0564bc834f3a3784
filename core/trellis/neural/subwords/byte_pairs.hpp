#pragma once

#include <trellis/base/string_list.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace trellis {

/// RoBERTa's way of cutting words: byte-pair encoding (BPE) over bytes. Threads may share one.
class BytePairs {
 public:
  /// The numbers of two pieces, and of the piece that they make together.
  struct Merge {
    std::uint32_t left;
    std::uint32_t right;
    std::uint32_t merged;
  };

  struct Scratch {
    /// A piece so far, at the place of its first byte, in a list that is linked both ways.
    struct Symbol {
      std::uint32_t piece;
      std::uint32_t previous;
      std::uint32_t next;
    };
    std::string spaced;
    std::vector<Symbol> symbols;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> queue;  ///< A merge's rank, and its place.
  };

  /// Pieces spell each byte as one printable character, such as Ġ for a space. Earlier merges are
  /// made first, and their numbers must be those of pieces.
  BytePairs(StringList pieces, std::vector<Merge> merges);

  const StringList& pieces() const { return pieces_; }
  std::span<const Merge> merges() const { return merges_; }

  /// Appends the numbers of the pieces of `word`, which is read as if it came after a space.
  void append(std::string_view word, std::vector<std::uint32_t>& numbers, Scratch& scratch) const;

 private:
  void append_run(std::string_view run, std::vector<std::uint32_t>& numbers,
                  Scratch& scratch) const;
  std::uint32_t rank_at(const Scratch& scratch, std::uint32_t place) const;

  StringList pieces_;
  std::vector<Merge> merges_;
  std::unordered_map<std::uint64_t, std::uint32_t> ranks_;  // By the pair's numbers.
  std::array<std::uint32_t, 256> byte_pieces_{};
};

}  // namespace trellis
