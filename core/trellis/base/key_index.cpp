#include <trellis/base/key_index.hpp>

#include <trellis/base/error.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace trellis {

KeyIndex::KeyIndex(std::vector<std::uint64_t> keys, bool short_keys)
    : keys_(std::move(keys)), shift_(short_keys ? 32 : 0) {
  rehash(keys_.size());
}

KeyIndex KeyIndex::of_short_keys(std::span<const std::uint32_t> keys) {
  std::vector<std::uint64_t> widened(keys.begin(), keys.end());
  for (std::uint64_t& key : widened) key <<= 32;
  return KeyIndex(std::move(widened), true);
}

std::vector<std::uint32_t> KeyIndex::short_keys() const {
  std::vector<std::uint32_t> halves(keys_.size());
  std::ranges::transform(keys_, halves.begin(), high_half);
  return halves;
}

void KeyIndex::clear() {
  keys_.clear();
  std::ranges::fill(slots_, Slot{});
}

void KeyIndex::rehash(std::size_t room) {
  constexpr std::size_t least_room = 8;
  constexpr std::size_t ahead = 16;
  slots_.assign(std::bit_ceil(2 * std::max(room, least_room)), Slot{});
  mask_ = slots_.size() - 1;
  for (std::uint32_t number = 0; number < size(); ++number) {
    if (number + ahead < size()) prefetch(keys_[number + ahead]);
    Slot& slot = slots_[probe(keys_[number])];
    if (slot.number == missing) slot = {high_half(keys_[number]), number};
    if (((&slot - slots_.data() - home(keys_[number])) & mask_) > 1000) {
      // Real hashes never crowd so. A file whose keys did would make every look-up slow.
      throw Error("the feature keys are not hashes");
    }
  }
}

}  // namespace trellis
