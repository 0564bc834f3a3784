#pragma once

#include <cstddef>
#include <vector>

namespace trellis {

void* allocate_aligned(std::size_t bytes);
void free_aligned(void* memory, std::size_t bytes) noexcept;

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
