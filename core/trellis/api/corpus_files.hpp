#pragma once

#include <trellis/corpus/corpus.hpp>

#include <functional>
#include <span>
#include <string>

namespace trellis {

/// Where named files come from: a disk, or what the user has dropped on a page.
struct FileStore {
  std::function<ByteSource(const std::string& name)> open;
  /// Whether there is such a file, and it can be opened again.
  std::function<bool(const std::string& name)> has;
};

/// Reads the files as one corpus, and says what it read to `options.summary`. A brat document is
/// read once, whether its .ann file is named, or its .txt file, or both.
Corpus read_files(std::span<const std::string> names, const FileStore& store,
                  const ReadOptions& options);

/// The name of the text that a brat file annotates; empty if the name does not end in .ann.
std::string annotated_text_name(const std::string& name);

}  // namespace trellis
