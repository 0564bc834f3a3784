#include <trellis/base/aligned.hpp>

#include <trellis/base/system.hpp>

#include <new>

namespace trellis {
namespace {

constexpr std::size_t cache_line = 64;

bool fills_huge_page(std::size_t bytes) { return os::huge_page > 0 && bytes >= os::huge_page; }

std::align_val_t alignment_for(std::size_t bytes) {
  return std::align_val_t{fills_huge_page(bytes) ? os::huge_page : cache_line};
}

}  // namespace

void* allocate_aligned(std::size_t bytes) {
  void* memory = ::operator new(bytes, alignment_for(bytes));
  if (fills_huge_page(bytes)) os::advise_huge_pages(memory, bytes);
  return memory;
}

void free_aligned(void* memory, std::size_t bytes) noexcept {
  ::operator delete(memory, alignment_for(bytes));
}

}  // namespace trellis
