#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>

namespace trellis::testing {

// The bytes of a file such as "conll2000/train.txt" under TRELLIS_DATA. Where it is missing, says
// that the test is skipped.
inline std::optional<std::string> public_corpus(const std::string& name) {
  const char* folder = std::getenv("TRELLIS_DATA");  // NOLINT(concurrency-mt-unsafe)
  const std::ifstream file(std::string(folder == nullptr ? "data" : folder) + '/' + name,
                           std::ios::binary);
  if (!file) {
    MESSAGE("Skipped: ", name, " is missing; run \"npm run data\", or set TRELLIS_DATA");
    return std::nullopt;
  }
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

}  // namespace trellis::testing
