#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace trellis::testing {

// Marks a test case that needs something from outside the project, and skips it where that is
// missing. Its suite is named for what it needs, and CTest reports each such suite on its own.
struct Needs {
  const char* suite;
  bool is_present;

  void fill(auto& test) const {
    doctest::test_suite(suite).fill(test);
    doctest::skip(!is_present).fill(test);
  }
};

inline std::filesystem::path public_corpus_path(const char* name) {
  const char* folder = std::getenv("TRELLIS_DATA");  // NOLINT(concurrency-mt-unsafe)
  return std::filesystem::path(folder == nullptr ? "data" : folder) / name;
}

// TEST_CASE("..." * needs_corpus("conll2000/train.txt")). "npm run data" fetches the corpora.
inline Needs needs_corpus(const char* name) {
  return {name, std::filesystem::exists(public_corpus_path(name))};
}

// The bytes of the file that the running test case named in needs_corpus().
inline std::string public_corpus() {
  const std::ifstream file(
      public_corpus_path(doctest::getContextOptions()->currentTest->m_test_suite),
      std::ios::binary);
  REQUIRE(file.is_open());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

}  // namespace trellis::testing
