#pragma once

#include <trellis/api/tagging.hpp>

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "files/files.hpp"

namespace trellis::cli {

/// Streams sentences from a reader, through several threads, to a file, in their order and in
/// constant memory. Threads take turns to read a batch, work on their own, and take turns to write.
class SentencePipeline {
 public:
  /// Writes the output for sentences from `file`, after `index` others. Each thread has its own.
  using Step = std::function<void(std::span<const Sentence> sentences, std::size_t index,
                                  std::string_view file, const TextSink& out)>;

  SentencePipeline(OutputFile& output, int threads, std::function<Step()> make_step);

  /// Works through one file. If that fails, all sentences before the failure have been written.
  void run(Reader& reader, const std::string& name);

  /// Finishes the sentences read so far. For the reader to call before it waits for more.
  void flush();

 private:
  struct Worker {
    Step step;
    std::vector<Sentence> sentences;  // The reader may be filling the last while flush() runs.
    std::size_t done = 0;
    std::size_t count = 0;
    std::string out;
  };

  void serve(Worker& worker, Reader& reader);
  void read_batch(Worker& worker, Reader& reader);
  std::size_t claim(const Worker& worker);
  void finish(Worker& worker, std::size_t first_index);

  OutputFile* output_;
  std::function<Step()> make_step_;
  std::deque<Worker> workers_;
  std::string name_;

  std::mutex reading_;  // Guards the reader and the next three.
  Worker* reading_worker_ = nullptr;
  std::size_t claimed_ = 0;
  bool at_end_ = false;

  std::mutex writing_;  // Guards the output and the rest.
  std::condition_variable turn_;
  std::size_t written_ = 0;
  std::exception_ptr failure_;
};

}  // namespace trellis::cli
