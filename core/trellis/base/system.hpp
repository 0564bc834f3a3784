#pragma once

#include <cstddef>
#include <string>

// All that the library asks of the operating system.
namespace trellis::os {

/// The size of the large pages that advise_huge_pages() asks for, or 0 where there is no asking.
#ifdef __linux__
constexpr std::size_t huge_page = std::size_t{2} << 20;
#else
constexpr std::size_t huge_page = 0;
#endif

void advise_huge_pages(void* memory, std::size_t bytes);

/// Whether this is an ARM64 processor with instructions for dot products.
bool has_arm_dot_products();

/// Loads a shared library for good, by its path or by its name alone. If it cannot, it gives null,
/// and sets `cause`.
void* load_library(const std::string& path, std::string& cause);

/// Null if the library has no function of that name.
void* find_function(void* library, const char* name);

}  // namespace trellis::os
