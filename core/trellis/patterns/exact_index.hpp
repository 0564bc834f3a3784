#pragma once

#include <trellis/base/hash.hpp>
#include <trellis/base/key_index.hpp>

#include <cstdint>

namespace trellis {

/// A KeyIndex that tells apart keys whose high halves agree. One wrong feature in a billion does
/// no harm, but a wrong match would.
class ExactIndex {
 public:
  static constexpr std::uint32_t missing = KeyIndex::missing;

  std::uint32_t size() const { return index_.size(); }
  void clear() { index_.clear(); }

  std::uint32_t find(std::uint64_t key) const {
    for (;; key = hash_combine(key, 1)) {
      const std::uint32_t number = index_.find(key);
      if (number == missing || index_.keys()[number] == key) return number;
    }
  }

  /// The key's number, which is the old size() if the key is new.
  std::uint32_t add(std::uint64_t key) {
    for (;; key = hash_combine(key, 1)) {
      const std::uint32_t number = index_.add(key);
      if (index_.keys()[number] == key) return number;
    }
  }

 private:
  KeyIndex index_;
};

}  // namespace trellis
