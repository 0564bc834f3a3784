// The best path that gives token t the label y joins Viterbi's best prefix into (t, y) to the best
// suffix out of it. Two tables hold those for every cell, so one sweep each way serves all tokens.
// Such a rival soon rejoins the best path on either side, and only that stretch is looked at.
#include <trellis/model/rival_search.hpp>

#include <algorithm>
#include <utility>

namespace trellis {

RivalSearch::RivalSearch(Lattice lattice, const Path& path)
    : lattice_(std::move(lattice)),
      path_(path),
      suffixes_(path.size() * lattice_.labels()),
      before_(path.size() + 1),
      after_(path.size() + 2) {
  Path unused;
  viterbi_.decode(lattice_, unused);
  pairs_.load(lattice_);
  for (int token = 0; token < lattice_.tokens(); ++token) {
    before_[token + 1] = before_[token] + step_of(path, token);
  }
  for (int token = lattice_.tokens() - 1; token > 0; --token) {
    after_[token] = after_[token + 1] + step_of(path, token);
    fill_suffixes(token - 1);
  }
}

// Viterbi's step, from right to left.
void RivalSearch::fill_suffixes(int token) {
  const int labels = lattice_.labels();
  const bool stops = token + 2 == lattice_.tokens();
  double* best = &suffixes_[static_cast<std::size_t>(token) * labels];
  std::fill_n(best, labels, minus_infinity);
  for (int next = 0; next < labels; ++next) {
    const double onward = suffix(token + 1, next) + lattice_.node(token + 1)[next] +
                          (stops ? lattice_.stop()[next] : 0);
    const float* steps = pairs_.steps_into(lattice_, token + 1, next);
    for (int label = 0; label < labels; ++label) {
      const double score = steps[label] + onward;
      best[label] = score > best[label] ? score : best[label];
    }
  }
  for (int label = 0; label < labels && lattice_.has_leave(); ++label) {
    best[label] += lattice_.leave(token)[label];
  }
}

// The first label of the best suffix out of a cell.
int RivalSearch::best_next(int token, int label) const {
  int best = 0;
  double top = minus_infinity;
  for (int next = 0; next < lattice_.labels(); ++next) {
    const double score = lattice_.step_score(token + 1, label, next) + suffix(token + 1, next);
    best = score > top ? next : best;
    top = std::max(top, score);
  }
  return best;
}

RivalSearch::Rival RivalSearch::through(int token, std::optional<int> wanted, Path& labels) const {
  if (wanted == path_[token]) wanted.reset();
  Rival rival{token, token};
  double best = minus_infinity;
  for (int label = 0; label < lattice_.labels(); ++label) {
    const double score = viterbi_.best(lattice_, token, label) + suffix(token, label);
    if (label == path_[token] || label != wanted.value_or(label) || !(score > best)) continue;
    best = score;
    labels[token] = label;
  }
  if (best == minus_infinity) return rival;
  for (; rival.begin > 0; --rival.begin) {
    const int label = viterbi_.back(lattice_, rival.begin, labels[rival.begin]);
    if (label == path_[rival.begin - 1]) break;
    labels[rival.begin - 1] = label;
  }
  for (++rival.end; rival.end < lattice_.tokens(); ++rival.end) {
    const int label = best_next(rival.end - 1, labels[rival.end - 1]);
    if (label == path_[rival.end]) break;
    labels[rival.end] = label;
  }
  rival.score = before_[rival.begin];
  for (int step = rival.begin; step <= rival.end && step < lattice_.tokens(); ++step) {
    rival.score += step_of(labels, step);
  }
  rival.score += after_[rival.end + 1];
  return rival;
}

}  // namespace trellis
