#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace trellis {

void* allocate_aligned(std::size_t bytes);
void free_aligned(void* memory, std::size_t bytes) noexcept;

/// Starts to load the cache line at `address`, which is within an allocation.
inline void prefetch_line(const void* address) {
#ifdef __EMSCRIPTEN__
  // WASM has no such instruction, but the processor does not wait for a load that nothing uses.
  [[maybe_unused]] const char unused = *static_cast<const volatile char*>(address);
#else
  __builtin_prefetch(address);
  asm volatile("");  // Or GCC takes a function that only prefetches for one that does nothing.
#endif
}

inline void prefetch_all(std::span<const std::byte> bytes) {
  for (std::size_t offset = 0; offset < bytes.size(); offset += 64) prefetch_line(&bytes[offset]);
}

/// Aligns to a cache line, and asks for huge pages under large tables, whose rows are visited at
/// random and would otherwise miss the TLB every time.
template <typename Value>
struct AlignedAllocator {
  using value_type = Value;

  AlignedAllocator() = default;
  template <typename Other>
  explicit AlignedAllocator(const AlignedAllocator<Other>& /*other*/) {}

  Value* allocate(std::size_t count) {
    return static_cast<Value*>(allocate_aligned(count * sizeof(Value)));
  }
  void deallocate(Value* values, std::size_t count) noexcept {
    free_aligned(values, count * sizeof(Value));
  }
  bool operator==(const AlignedAllocator&) const = default;
};

template <typename Value>
using AlignedVector = std::vector<Value, AlignedAllocator<Value>>;
using Floats = AlignedVector<float>;

}  // namespace trellis
