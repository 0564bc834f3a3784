#include <trellis/corpus/formats/byte_search.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/corpus/formats/byte_search.simd.cpp"
#include <trellis/base/dispatch.hpp>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE {

std::uint64_t find_bytes(const std::uint8_t* text, std::uint8_t a, std::uint8_t b) {
  const hn::CappedTag<std::uint8_t, 32> tag;
  std::uint64_t bits = 0;
  for (std::size_t offset = 0; offset < searched_bytes; offset += hn::MaxLanes(tag)) {
    const auto bytes = hn::LoadU(tag, text + offset);
    bits |= bits_of(tag, hn::Or(bytes == hn::Set(tag, a), bytes == hn::Set(tag, b))) << offset;
  }
  return bits;
}

}  // namespace trellis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
std::uint64_t trellis::find_bytes(const char* text, char a, char b) {
  return TRELLIS_DISPATCH(find_bytes(reinterpret_cast<const std::uint8_t*>(text), a, b));
}
#endif
