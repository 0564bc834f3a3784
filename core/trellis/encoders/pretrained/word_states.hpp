#pragma once

#include <trellis/base/key_index.hpp>
#include <trellis/base/thread_pool.hpp>
#include <trellis/encoders/base.hpp>

#include <deque>
#include <mutex>

namespace trellis {

/// A base with a memory: it reads each sentence once, however many epochs, folds and runs ask for
/// its states. They are kept in int8, a byte for each number. Threads may share one.
class WordStates {
 public:
  explicit WordStates(std::unique_ptr<const Base> base) : base_(std::move(base)) {}

  const Base& base() const { return *base_; }

  /// Has the base read those of the sentences that it has not.
  void learn(std::span<const Sentence* const> sentences, ThreadPool* pool = nullptr);
  /// Fills a row of `states` for each token.
  void get(const Sentence& sentence, Matrix states);

  std::size_t sentences_read() const { return states_.size(); }

 private:
  const Block* find(const Sentence& sentence);
  void read(std::span<const Sentence* const> sentences);

  std::unique_ptr<const Base> base_;
  std::mutex mutex_;  // Guards the rest.
  KeyIndex index_;
  std::deque<Block> states_;
};

/// Gives each number of a state a mean of 0 and a variance near 1. A transformer has a few numbers
/// that are many times the rest, and which would otherwise drown them out.
struct Standardization {
  /// Fitted to these states, of which there must be one.
  explicit Standardization(ConstMatrix states);

  void apply(Matrix states) const;

  Floats mean;
  Floats scale;  ///< 1 over the standard deviation.
};

/// The states of an even sample of the sentences, of about `tokens` tokens.
Buffer sample_states(WordStates& states, std::span<const Sentence> sentences, std::size_t tokens,
                     int threads);

}  // namespace trellis
