#pragma once

#include <trellis/api/tagging.hpp>
#include <trellis/corpus/reader.hpp>

#include <memory>
#include <string>

namespace trellis {

/// Tags the text in each row of JSON Lines or of a table. Each row comes back once, in order and in
/// its own format, with its spans, or its tokens if the model has no spans. Memory is constant.
class RowTagger {
 public:
  struct Settings {
    std::string text_column;
    TagRequest request;   ///< Its output may be only doccano or redacted.
    ReadOptions reading;  ///< Of these, the format and how text is cut count.
    int threads = 1;
  };

  RowTagger(const std::shared_ptr<const Model>& model, Settings settings, TextSink write);
  ~RowTagger();
  RowTagger(const RowTagger&) = delete;
  RowTagger& operator=(const RowTagger&) = delete;

  /// Works through one file. Tables after the first must have its header.
  void run(ByteSource source, const std::string& name);
  /// Writes the rows that have been read. For the source to call before it waits for more.
  void flush();
  /// Ends the output, after the last file.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace trellis
