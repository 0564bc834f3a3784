#pragma once

#include <utf8.h>
#include <trellis/base/error.hpp>
#include <trellis/corpus/sentence.hpp>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace trellis::fuzzing {

// The targets. An Error is a fine answer to bad input; any other exception is not.
void fuzz_readers(std::string_view bytes);
void fuzz_tokenizer(std::string_view bytes);
void fuzz_template(std::string_view bytes);
void fuzz_model(std::string_view bytes);
void fuzz_patterns(std::string_view bytes);

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "Broken promise: %s\n", promise);
  std::abort();
}

/// Runs `action`, which may throw an Error; whether it came to its end.
template <typename Action>
bool attempt(Action action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    require(utf8::is_valid(std::string_view(error.what())), "messages are UTF-8");
    return false;
  }
}

/// A sentence with all that a template can read: words, a column of numbers, and attributes.
inline Sentence rich_sentence() {
  Sentence sentence{
      .columns = {{"Ana", "saw", "New", "York", "é😀"}, {"1", "-0.5", "0", "2e3", "7"}}};
  for (const char* name : {"p=a", "x", "", "w[0]=York", "x"}) {
    sentence.attributes.add(name, 0.5F);
    sentence.attributes.end_token();
  }
  return sentence;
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
