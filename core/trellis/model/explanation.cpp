// The best path that gives token t the label y joins Viterbi's best prefix into (t, y) to the best
// suffix out of it. Two tables hold those for every cell, so one sweep each way serves all tokens.
// Such a rival soon rejoins the best path on either side, and only that stretch is looked at.
#include <trellis/model/explanation.hpp>

#include <trellis/base/format.hpp>
#include <trellis/lattice/viterbi.hpp>

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

namespace trellis {
namespace {

/// A rival path, given only where it differs from the best.
struct Rival {
  int token = 0;
  int begin = 0;
  std::deque<int> labels;  // From `begin` on. None if the token can have no other label.
  double score = minus_infinity;
  std::vector<Explanation::Reason> reasons;

  int end() const { return begin + static_cast<int>(labels.size()); }
};

class RivalSearch {
 public:
  RivalSearch(const Lattice& lattice, const Path& path)
      : lattice_(lattice), path_(path), suffixes_(path.size() * lattice.labels()) {
    Path unused;
    viterbi_.decode(lattice, unused);
    before_.assign(path.size() + 1, 0);
    after_ = before_;
    for (int token = 0; token < lattice.tokens(); ++token) {
      before_[token + 1] = before_[token] + path_step(token);
    }
    for (int token = lattice.tokens() - 1; token > 0; --token) {
      after_[token] = after_[token + 1] + path_step(token);
      for (int label = 0; label < lattice.labels(); ++label) {
        suffixes_[cell(token - 1, label)] = best_next(token - 1, label).second;
      }
    }
  }

  Rival through(int token, std::optional<int> wanted) const {
    if (wanted == path_[token]) wanted.reset();
    Rival rival{.token = token, .begin = token};
    double best = minus_infinity;
    for (int label = 0; label < lattice_.labels(); ++label) {
      const double score = viterbi_.best(lattice_, token, label) + suffixes_[cell(token, label)];
      if (label == path_[token] || label != wanted.value_or(label) || !(score > best)) continue;
      best = score;
      rival.labels = {label};
    }
    if (rival.labels.empty()) return rival;
    for (; rival.begin > 0; --rival.begin) {
      const int label = viterbi_.back(lattice_, rival.begin, rival.labels.front());
      if (label == path_[rival.begin - 1]) break;
      rival.labels.push_front(label);
    }
    while (rival.end() < lattice_.tokens()) {
      const int label = best_next(rival.end() - 1, rival.labels.back()).first;
      if (label == path_[rival.end()]) break;
      rival.labels.push_back(label);
    }
    rival.score = score_of(rival);
    return rival;
  }

 private:
  std::size_t cell(std::size_t token, int label) const { return token * lattice_.labels() + label; }

  double path_step(int token) const {
    return lattice_.step_score(token, token > 0 ? path_[token - 1] : 0, path_[token]);
  }

  /// The first label of the best suffix out of a cell, and that suffix's score.
  std::pair<int, double> best_next(int token, int label) const {
    std::pair<int, double> best{0, minus_infinity};
    for (int next = 0; next < lattice_.labels(); ++next) {
      const double score =
          lattice_.step_score(token + 1, label, next) + suffixes_[cell(token + 1, next)];
      if (score > best.second) best = {next, score};
    }
    return best;
  }

  double score_of(const Rival& rival) const {
    double score = before_[rival.begin];
    int token = rival.begin;
    int previous = token > 0 ? path_[token - 1] : 0;
    for (const int label : rival.labels) {
      score += lattice_.step_score(token++, std::exchange(previous, label), label);
    }
    if (token == lattice_.tokens()) return score;
    return score + lattice_.step_score(token, previous, path_[token]) + after_[token + 1];
  }

  Lattice lattice_;
  const Path& path_;
  Viterbi viterbi_;
  std::vector<double> suffixes_;  // [tokens][labels]: the best score of the steps after a cell
  std::vector<double> before_;    // [tokens + 1]: the path's steps before a token
  std::vector<double> after_;     // [tokens + 1]: its steps from a token on
};

/// The terms of the best path's score, to set beside those of its rivals.
class ScoreTerms {
 public:
  /// The tagger must hold a lattice of the sentence.
  ScoreTerms(const Tagger& tagger, const Sentence& sentence, const Path& path)
      : tagger_(tagger), sentence_(sentence), path_(path), parts_(parts_of(path)) {
    indices_at_.resize(path.size() + 1);
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      indices_at_[parts_[index].token].push_back(index);
    }
  }

  /// An encoder lists the terms of a whole path. So that this is seldom asked for, rivals that do
  /// not touch are laid into one path together.
  void give_reasons(std::span<Rival> rivals) const {
    std::vector<std::vector<Rival*>> groups;
    for (Rival& rival : rivals) {
      const auto group = std::ranges::find_if(
          groups, [&](const auto& others) { return others.back()->end() < rival.begin; });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(&rival);
    }
    for (const std::vector<Rival*>& group : groups) {
      Path joined = path_;
      for (const Rival* rival : group) std::ranges::copy(rival->labels, &joined[rival->begin]);
      const std::vector<ScorePart> rival_parts = parts_of(joined);
      for (Rival* rival : group) compare(rival_parts, *rival);
    }
  }

 private:
  std::vector<ScorePart> parts_of(const Path& path) const {
    const Lattice& lattice = tagger_.lattice();
    std::vector<ScorePart> parts;
    const Path learnt = tagger_.matches() != nullptr ? tagger_.matches()->learnt_path(path) : path;
    for (const auto& encoder : tagger_.model().encoders) {
      encoder->explain(sentence_, tagger_.model().learnt_labels().size(), learnt, parts);
    }
    for (ScorePart& part : parts) part.score /= tagger_.model().temperature;
    for (int token = 1; lattice.has_leave() && token < lattice.tokens(); ++token) {
      parts.push_back({.kind = ScorePart::Kind::normalizer,
                       .token = token,
                       .score = lattice.leave(token - 1)[path[token - 1]]});
    }
    return parts;
  }

  void compare(const std::vector<ScorePart>& rival_parts, Rival& rival) const {
    // The token at `end` has the same label in both, but not the same step into it.
    for (int token = rival.begin; token <= rival.end(); ++token) {
      for (const std::size_t index : indices_at_[token]) {
        Explanation::Reason reason{parts_[index], rival_parts[index].score};
        const bool is_own = token == rival.token && (reason.part.score != 0 ||
                                                     reason.part.kind == ScorePart::Kind::feature);
        if (is_own || reason.gap() != 0) rival.reasons.push_back(std::move(reason));
      }
    }
    std::ranges::stable_sort(rival.reasons, std::greater{}, [](const Explanation::Reason& reason) {
      return std::abs(reason.gap());
    });
  }

  const Tagger& tagger_;
  const Sentence& sentence_;
  const Path& path_;
  std::vector<ScorePart> parts_;
  std::vector<std::vector<std::size_t>> indices_at_;  // [tokens + 1]: into parts_
};

/// Shows `visit` the rival as a whole path, by changing that stretch of `result.rival` and back.
void present(Rival& rival, Explanation& result, const ExplanationVisitor& visit) {
  result.token = rival.token;
  result.differing = {static_cast<std::size_t>(rival.begin), static_cast<std::size_t>(rival.end())};
  result.rival_score = rival.score;
  result.reasons = std::move(rival.reasons);
  Path set_aside;
  std::ranges::copy(rival.labels, &result.rival[rival.begin]);
  if (rival.labels.empty()) set_aside.swap(result.rival);
  visit(result);
  if (rival.labels.empty()) set_aside.swap(result.rival);
  std::copy_n(&result.path[rival.begin], rival.labels.size(), &result.rival[rival.begin]);
}

}  // namespace

void explain_each(Tagger& tagger, const Sentence& sentence, std::span<const int> tokens,
                  std::optional<int> rival, const ScoreOptions& options,
                  const ExplanationVisitor& visit) {
  for (const int token : tokens) {
    if (token >= 0 && std::cmp_less(token, sentence.size())) continue;
    throw Error(fmt::format("there is no token {} in a sentence of {}", token, sentence.size()));
  }
  if (tokens.empty()) return;
  const Tagging best = tagger.tag(sentence, {.scoring = options});
  const RivalSearch search(tagger.lattice(), best.labels);
  const ScoreTerms terms(tagger, sentence, best.labels);
  const auto rival_at = [&](int token) {
    if (std::ranges::count(options.pins, token, &Pin::token) == 0) {
      return search.through(token, rival);
    }
    ScoreOptions unpinned = options;
    unpinned.unpinned_token = token;
    return RivalSearch(tagger.score(sentence, unpinned), best.labels).through(token, rival);
  };

  // Rivals are taken in batches, so that memory stays in step with the sentence even if all are
  // long.
  const std::size_t batch_labels = 8 * sentence.size();
  Explanation result{.path = best.labels, .score = best.score, .rival = best.labels};
  for (auto next = tokens.begin(); next != tokens.end();) {
    std::vector<Rival> batch;
    for (std::size_t labels = 0; next != tokens.end() && labels < batch_labels; ++next) {
      labels += batch.emplace_back(rival_at(*next)).labels.size();
    }
    terms.give_reasons(batch);
    for (Rival& found : batch) {
      if (tagger.matches() != nullptr) result.pattern = tagger.matches()->pattern_at(found.token);
      if (!result.pattern.empty()) found.reasons.clear();
      present(found, result, visit);
    }
  }
}

Explanation explain(Tagger& tagger, const Sentence& sentence, int token, std::optional<int> rival,
                    const ScoreOptions& options) {
  Explanation result;
  explain_each(tagger, sentence, {&token, 1}, rival, options,
               [&result](const Explanation& found) { result = found; });
  return result;
}

}  // namespace trellis
