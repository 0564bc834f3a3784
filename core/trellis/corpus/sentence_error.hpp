#pragma once

#include <trellis/base/error.hpp>
#include <trellis/corpus/sentence.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace trellis {

/// A fault in one token, thrown by code that does not know the sentence's file.
class TokenError : public Error {
 public:
  TokenError(std::size_t token_index, const std::string& message)
      : Error(message), token(token_index) {}
  std::size_t token;
};

/// Runs `work` on a sentence from `file`, and gives any Error that it throws the file and line.
template <typename Work>
void at_sentence(std::string_view file, const Sentence& sentence, const Work& work) {
  try {
    work();
  } catch (const TokenError& error) {
    throw Error({file, sentence.line_of(error.token)}, error.what());
  } catch (const Error& error) {
    throw Error({file, sentence.line_of(0)}, error.what());
  }
}

}  // namespace trellis
