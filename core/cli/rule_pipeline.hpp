#pragma once

#include <trellis/corpus/reader.hpp>
#include <trellis/model/rule_tagger.hpp>

#include <cstddef>
#include <string>
#include <vector>

#include "files/files.hpp"

namespace trellis::cli {

/// Streams sentences from a reader, through rules, to a file. It holds a whole document only if a
/// rule reaches that far.
class RulePipeline {
 public:
  RulePipeline(OutputFile& output, RuleTagger& tagger, const Writer& writer)
      : output_(output), tagger_(tagger), writer_(writer) {}

  /// Works through one file. If that fails, all documents before the failure have been written.
  void run(Reader& reader, const std::string& name);

  /// Writes what is finished. For the reader to call before it waits for more.
  void flush();

 private:
  void read_all(Reader& reader, const std::string& name);
  void finish_document(const std::string& name);

  OutputFile& output_;
  RuleTagger& tagger_;
  const Writer& writer_;
  std::vector<Sentence> document_;
  std::size_t tokens_ = 0;  // In the document.
  std::size_t written_ = 0;
  std::string out_;
};

}  // namespace trellis::cli
