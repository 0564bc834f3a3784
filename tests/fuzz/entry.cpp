#include <trellis/base/names.hpp>

#include "fuzzing.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace trellis::fuzzing;
  constexpr auto names =
      std::to_array<std::string_view>({"readers", "tokenizer", "template", "model", "patterns"});
  constexpr std::array targets{fuzz_readers, fuzz_tokenizer, fuzz_template, fuzz_model,
                               fuzz_patterns};
  static const char* const name = std::getenv("TRELLIS_FUZZ");
  static const auto target = targets[trellis::find_name("TRELLIS_FUZZ", names, name ? name : "")];
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
