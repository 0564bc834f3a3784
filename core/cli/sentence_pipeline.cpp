#include "sentence_pipeline.hpp"

#include <trellis/base/thread_pool.hpp>

#include <utility>

namespace trellis::cli {

SentencePipeline::SentencePipeline(OutputFile& output, int threads, std::function<Step()> make_step)
    : output_(&output), make_step_(std::move(make_step)), workers_(threads) {}

void SentencePipeline::run(Reader& reader, const std::string& name) {
  name_ = name;
  at_end_ = false;
  ThreadPool pool(static_cast<int>(workers_.size()));
  pool.run(workers_.size(),
           [&](std::size_t task, std::size_t /*thread*/) { serve(workers_[task], reader); });
}

void SentencePipeline::flush() {
  if (reading_worker_ != nullptr) finish(*reading_worker_, claim(*reading_worker_));
}

void SentencePipeline::serve(Worker& worker, Reader& reader) {
  for (;;) {
    std::unique_lock lock(reading_);
    if (at_end_) return;
    std::exception_ptr bad_input;
    try {
      read_batch(worker, reader);
    } catch (...) {
      bad_input = std::current_exception();
      at_end_ = true;
    }
    reading_worker_ = nullptr;
    const std::size_t first_index = claim(worker);
    lock.unlock();
    finish(worker, first_index);
    if (bad_input) std::rethrow_exception(bad_input);
  }
}

void SentencePipeline::read_batch(Worker& worker, Reader& reader) {
  // A small batch stays in the cache until it is tagged. Threads need a larger one between turns.
  const std::size_t batch_tokens = workers_.size() == 1 ? 2048 : 4096;
  reading_worker_ = &worker;
  worker.done = worker.count = 0;
  for (std::size_t tokens = 0; tokens < batch_tokens && !at_end_;) {
    if (worker.count == worker.sentences.size()) worker.sentences.emplace_back();
    Sentence& sentence = worker.sentences[worker.count];
    at_end_ = !reader.read(sentence);
    if (at_end_) break;
    tokens += sentence.size();
    ++worker.count;
  }
}

std::size_t SentencePipeline::claim(const Worker& worker) {
  return std::exchange(claimed_, claimed_ + worker.count - worker.done);
}

void SentencePipeline::finish(Worker& worker, std::size_t first_index) {
  const std::size_t count = worker.count - worker.done;
  const std::size_t first = std::exchange(worker.done, worker.count);
  if (count == 0) return;
  const auto write_in_turn = [&] {
    std::unique_lock lock(writing_);
    turn_.wait(lock, [&] { return failure_ || written_ == first_index; });
    if (!failure_) output_->write(worker.out);
    worker.out.clear();
    if (failure_) std::rethrow_exception(failure_);
  };
  // A batch can have any amount of output, as under --nbest, so it may not all wait for the end.
  constexpr std::size_t most_held_bytes = std::size_t{1} << 20;
  const TextSink out = [&](std::string_view text) {
    worker.out += text;
    if (worker.out.size() > most_held_bytes) write_in_turn();
  };
  std::exception_ptr failure;
  try {
    if (!worker.step) worker.step = make_step_();
    worker.step(std::span(worker.sentences).subspan(first, count), first_index, name_, out);
  } catch (...) {
    failure = std::current_exception();
  }
  try {
    write_in_turn();
  } catch (...) {
    failure = std::current_exception();
  }

  const std::scoped_lock lock(writing_);
  if (!failure_) failure_ = failure;
  written_ += count;
  turn_.notify_all();
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace trellis::cli
