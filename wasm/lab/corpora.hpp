#pragma once

#include <trellis/corpus/corpus.hpp>

#include <string>
#include <vector>

#include "../values.hpp"

namespace trellis::wasm {

/// Keeps what a call has to tell the user, for its result.
struct Notices {
  Notice listener() {
    return [this](const std::string& line) { lines.push_back(line); };
  }
  val to_js() const { return plain_array(lines); }

  std::vector<std::string> lines;
};

/// The CLI's JSON, with its text and any figure beside it.
val report_of(const std::string& json, const std::string& text, const std::string& svg,
              const Notices& notices);

/// Reads a `CorpusSource`, whose own settings override `options`.
Corpus corpus_of(const val& source, ReadOptions options);

}  // namespace trellis::wasm
