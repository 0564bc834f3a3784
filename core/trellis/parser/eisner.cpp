// Eisner (1996) does for trees what Viterbi does for chains. A word's left and right dependents are
// independent, so it builds half-trees, whose head is at one end of their span:
//
//     incomplete[h][d] = arc[h][d] + max over k of complete[left][k] + complete[right][k+1]
//     complete[h][e]   = max over d, from after h up to e, of incomplete[h][d] + complete[d][e]
//
// where left and right are the lesser and greater of h and d. That takes time n^3. As in Viterbi,
// only the maxima are kept, and the backtrace finds each back-pointer again.
#include <trellis/parser/eisner.hpp>

#include <algorithm>
#include <limits>

namespace trellis {

double ArcScores::score(std::span<const int> heads) const {
  double total = 0;
  for (int word = 1; word <= words_; ++word) total += at(heads[word], word);
  return total;
}

Eisner::Split Eisner::best_join(int left, int right) const {
  Split best{std::numeric_limits<float>::lowest(), left};
  for (int last = left; last < right; ++last) {
    const float score = complete_.at(left, last) + complete_.at(right, last + 1);
    if (score > best.score) best = {score, last};
  }
  return best;
}

Eisner::Split Eisner::best_completion(int head, int end) const {
  Split best{std::numeric_limits<float>::lowest(), end};
  const int step = end > head ? 1 : -1;
  for (int dependent = head + step; dependent != end + step; dependent += step) {
    const float score = incomplete_.at(head, dependent) + complete_.at(dependent, end);
    if (score > best.score) best = {score, dependent};
  }
  return best;
}

void Eisner::read_complete(int head, int end, Heads& heads) const {
  if (head == end) return;
  const int dependent = best_completion(head, end).at;
  heads[dependent] = head;
  const int left = std::min(head, dependent);
  const int right = std::max(head, dependent);
  const int last = best_join(left, right).at;
  read_complete(left, last, heads);
  read_complete(right, last + 1, heads);
  read_complete(dependent, end, heads);
}

void Eisner::decode(const ArcScores& arcs, Heads& heads) {
  const int words = arcs.words();
  heads.assign(words + 1, 0);
  if (words == 0) return;
  complete_.reset(words);
  incomplete_.reset(words);
  for (int width = 1; width < words; ++width) {
    for (int left = 1, right = 1 + width; right <= words; ++left, ++right) {
      const float join = best_join(left, right).score;
      incomplete_.at(left, right) = join + arcs.at(left, right);
      incomplete_.at(right, left) = join + arcs.at(right, left);
      complete_.at(left, right) = best_completion(left, right).score;
      complete_.at(right, left) = best_completion(right, left).score;
    }
  }
  const auto as_top = [&](int word) {
    return arcs.at(0, word) + complete_.at(word, 1) + complete_.at(word, words);
  };
  int top = 1;
  for (int word = 2; word <= words; ++word) top = as_top(word) > as_top(top) ? word : top;
  read_complete(top, 1, heads);
  read_complete(top, words, heads);
}

}  // namespace trellis
