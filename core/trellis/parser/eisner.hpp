#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace trellis {

/// Each word's head. Words count from 1 and the root is 0, as in CoNLL-U; entry 0 stays 0.
using Heads = std::vector<int>;

/// A score for each arc that a sentence could have. A tree scores the sum of its arcs.
class ArcScores {
 public:
  /// All 0. Keeps the memory.
  void reset(int words) {
    words_ = words;
    scores_.assign(index(words + 1, 0), 0);
  }

  int words() const { return words_; }
  float& at(int head, int dependent) { return scores_[index(head, dependent)]; }
  float at(int head, int dependent) const { return scores_[index(head, dependent)]; }
  double score(std::span<const int> heads) const;

 private:
  std::size_t index(int head, int dependent) const {
    return static_cast<std::size_t>(head) * (words_ + 1) + dependent;
  }

  int words_ = 0;
  std::vector<float> scores_;
};

/// Holds its own scratch memory: use one for each thread.
class Eisner {
 public:
  /// Replaces `heads` by the best tree whose arcs do not cross and whose root has one dependent.
  /// The scores must be finite.
  void decode(const ArcScores& arcs, Heads& heads);

 private:
  struct Split {
    float score = 0;
    int at = 0;
  };

  Split best_join(int left, int right) const;
  Split best_completion(int head, int end) const;
  void read_complete(int head, int end, Heads& heads) const;

  ArcScores complete_;    // [head][end]
  ArcScores incomplete_;  // [head][dependent]
};

}  // namespace trellis
