#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace trellis::fuzzing {

/// Each fuzzer defines this. An Error is a fine answer to bad input; any other exception is not.
void test_input(std::string_view bytes);

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "Broken promise: %s\n", promise);
  std::abort();
}

/// Draws options from the end of an input, so that a plain file is still a good seed.
class Choices {
 public:
  explicit Choices(std::string_view& bytes) {
    for (int taken = 0; taken < 4 && !bytes.empty(); ++taken, bytes.remove_suffix(1)) {
      // Line ends choose the first of everything.
      bits_ = bits_ << 8 | static_cast<std::uint8_t>(bytes.back() ^ '\n');
    }
  }

  /// From 0 to `count` - 1.
  std::uint32_t below(std::uint32_t count) {
    const std::uint32_t choice = bits_ % count;
    bits_ /= count;
    return choice;
  }

 private:
  std::uint32_t bits_ = 0;
};

}  // namespace trellis::fuzzing

// NOLINTNEXTLINE(misc-definitions-in-headers,readability-identifier-naming): libFuzzer's entry.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  trellis::fuzzing::test_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
