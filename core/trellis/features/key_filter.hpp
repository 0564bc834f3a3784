#pragma once

#include <trellis/base/key_index.hpp>

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace trellis {

/// A Bloom filter with one hash, for an index that lacks most of the keys that it is asked for. It
/// takes a byte or two for each key, and so stays in the cache, as the index cannot.
class KeyFilter {
 public:
  /// One that turns nothing away.
  KeyFilter() = default;
  explicit KeyFilter(const KeyIndex& index) : words_(std::bit_ceil(index.size() / 8 + 1)) {
    for (const std::uint64_t key : index.keys())
      words_[word_of(key)] |= std::uint64_t{1} << bit_of(key);
    while (index.find(absent_) != KeyIndex::missing) absent_ += std::uint64_t{1} << 32;
  }

  /// Replaces most of the keys that the index lacks by one and the same, which it lacks too.
  void sift(std::span<std::uint64_t> keys) const {
    if (words_.empty()) return;
    const std::uint64_t absent = absent_;
    for (std::uint64_t& key : keys) {
      // In arithmetic, since no branch on this could be guessed.
      const std::uint64_t is_there = (words_[word_of(key)] >> bit_of(key)) & 1;
      key = absent + (key - absent) * is_there;
    }
  }

 private:
  // Only a key's high half counts, which is all that a compressed model has.
  std::size_t word_of(std::uint64_t key) const { return (key >> 32) & (words_.size() - 1); }
  static std::uint64_t bit_of(std::uint64_t key) { return key >> 58; }

  std::vector<std::uint64_t> words_;
  std::uint64_t absent_ = 0;
};

}  // namespace trellis
