#pragma once

#include <trellis/base/aligned.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace trellis {

/// Numbers hashes 0, 1, 2... in the order that they are added.
///
/// An open-addressing table, so that a look-up is one cache line, which can be prefetched. A slot
/// keeps only the high half of its key, while the low bits choose the slot: one look-up in a few
/// billion takes an absent key for a present one.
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

  std::uint32_t find(std::uint64_t key) const { return slots_[probe(key)].number; }
  void prefetch(std::uint64_t key) const { prefetch_line(&slots_[home(key)]); }

  /// The key's number, which is the old size() if the key is new.
  std::uint32_t add(std::uint64_t key) {
    Slot& slot = slots_[probe(key)];
    if (slot.number != missing) return slot.number;
    slot = {high_half(key), size()};
    keys_.push_back(key);
    if (2 * keys_.size() > slots_.size()) rehash(2 * keys_.size());
    return size() - 1;
  }

  void clear();

 private:
  struct Slot {
    std::uint32_t check = 0;
    std::uint32_t number = missing;
  };

  static std::uint32_t high_half(std::uint64_t key) {
    return static_cast<std::uint32_t>(key >> 32);
  }
  std::size_t home(std::uint64_t key) const { return (key >> shift_) & mask_; }
  std::size_t probe(std::uint64_t key) const {
    std::size_t slot = home(key);
    while (slots_[slot].number != missing && slots_[slot].check != high_half(key)) {
      slot = (slot + 1) & mask_;
    }
    return slot;
  }
  void rehash(std::size_t room);

  AlignedVector<Slot> slots_;
  std::vector<std::uint64_t> keys_;
  std::size_t mask_ = 0;
  int shift_ = 0;
};

}  // namespace trellis
