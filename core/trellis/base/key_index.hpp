#pragma once

#include <trellis/base/aligned.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace trellis {

/// A hash table that numbers its keys 0, 1, 2... in the order that they are added.
///
/// A key's low bits choose a bucket, which is one cache line and can be prefetched. All its slots
/// are compared at once, so whether a key is there, which no processor can guess, takes no branch.
/// Only a full bucket sends a key on to the next. A slot keeps just the high half of its key: about
/// one look-up in a billion takes an absent key for a present one.
class KeyIndex {
 public:
  static constexpr std::uint32_t missing = UINT32_MAX;

  KeyIndex() { rehash(0); }
  /// Key i gets number i. Of keys that are equal, the first is found.
  /// With `short_keys` only the high half of each counts, which is all that a small model saves.
  explicit KeyIndex(std::vector<std::uint64_t> keys, bool short_keys = false);
  static KeyIndex of_short_keys(std::span<const std::uint32_t> keys);

  std::uint32_t size() const { return static_cast<std::uint32_t>(keys_.size()); }
  std::span<const std::uint64_t> keys() const { return keys_; }
  bool has_short_keys() const { return shift_ != 0; }
  std::vector<std::uint32_t> short_keys() const;

  std::uint32_t find(std::uint64_t key) const { return probe(key).number; }
  void prefetch(std::uint64_t key) const { prefetch_line(&buckets_[home(key)]); }

  /// The key's number, which is the old size() if the key is new.
  std::uint32_t add(std::uint64_t key) {
    const Place place = probe(key);
    if (place.number != missing) return place.number;
    buckets_[place.bucket].put(high_half(key), size());
    keys_.push_back(key);
    if (keys_.size() > buckets_.size() * mean_keys) rehash(2 * keys_.size() - 2);
    return size() - 1;
  }

  void clear();

 private:
  static constexpr std::size_t slots = 8;
  static constexpr std::size_t mean_keys = 4;  // In a bucket, at most.

  struct Bucket {
    std::array<std::uint32_t, slots> checks{};
    std::array<std::uint32_t, slots> ranks{};  // A key's number plus 1. They fill from the first.

    std::uint32_t find(std::uint32_t check) const {
      using Half = std::uint32_t __attribute__((vector_size(16), aligned(4), may_alias));
      const auto* check_halves = reinterpret_cast<const Half*>(checks.data());
      const auto* rank_halves = reinterpret_cast<const Half*>(ranks.data());
      Half found = (Half(check_halves[0] == check) & rank_halves[0]) |
                   (Half(check_halves[1] == check) & rank_halves[1]);
      found |= Half{found[2], found[3], found[0], found[1]};
      found |= Half{found[1], found[0], found[3], found[2]};
      return found[0] - 1;
    }
    bool is_full() const { return ranks.back() != 0; }
    void put(std::uint32_t check, std::uint32_t number) {
      std::uint32_t used = 0;
      for (const std::uint32_t rank : ranks) used += static_cast<std::uint32_t>(rank != 0);
      checks[used] = check;
      ranks[used] = number + 1;
    }
  };
  /// The bucket that has a key or, if none does, would take it.
  struct Place {
    std::size_t bucket;
    std::uint32_t number;
  };

  static std::uint32_t high_half(std::uint64_t key) {
    return static_cast<std::uint32_t>(key >> 32);
  }
  std::size_t home(std::uint64_t key) const { return (key >> shift_) & mask_; }
  Place probe(std::uint64_t key) const {
    for (std::size_t bucket = home(key);; bucket = (bucket + 1) & mask_) {
      const std::uint32_t number = buckets_[bucket].find(high_half(key));
      if (!buckets_[bucket].is_full() || number != missing) [[likely]] {
        return {bucket, number};
      }
    }
  }
  void rehash(std::size_t room);

  AlignedVector<Bucket> buckets_;
  std::vector<std::uint64_t> keys_;
  std::size_t mask_ = 0;
  int shift_ = 0;
};

}  // namespace trellis
