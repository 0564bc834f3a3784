// A path's score is a sum of terms: a weight for each feature and each transition. A rival has the
// same terms, with other values wherever its labels differ, and those gaps are the reasons.
#include <trellis/model/explanation.hpp>

#include <trellis/base/format.hpp>
#include <trellis/model/rival_search.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace trellis {
namespace {

/// Sets the terms of the best path beside those of its rivals.
class ReasonFinder {
 public:
  /// The tagger must hold a lattice of the sentence.
  ReasonFinder(Tagger& tagger, const Sentence& sentence)
      : tagger_(tagger), explainers_(tagger.explainers()) {
    for (const auto& explainer : explainers_) {
      explainer->load(sentence, tagger.model().learnt_labels().size());
    }
  }

  /// `rival` is a whole path, even if `why` has none.
  void give_reasons(const Path& rival, Explanation& why) {
    terms_.clear();
    // The token just past the stretch has the same label in both, but not the same step into it.
    const std::size_t end = std::min(why.differing.end + 1, rival.size());
    for (std::size_t token = why.differing.begin; token < end; ++token) {
      compare(static_cast<int>(token), rival, why);
    }
    order_.clear();
    for (const Term& term : terms_) {
      order_.emplace_back(
          term.score == term.rival_score ? 0 : -std::abs(term.score - term.rival_score),
          order_.size());
    }
    std::ranges::sort(order_);

    why.reasons.resize(terms_.size());
    for (std::size_t rank = 0; rank < terms_.size(); ++rank) {
      const Term& term = terms_[order_[rank].second];
      describe(term, why.reasons[rank].part);
      why.reasons[rank].rival_score = term.rival_score;
    }
  }

 private:
  struct Term {
    Encoder::Explainer* explainer = nullptr;  // Null for a normaliser.
    int token = 0;
    std::size_t index = 0;
    double score = 0;
    double rival_score = 0;
  };

  static void describe(const Term& term, ScorePart& part) {
    part.kind = ScorePart::Kind::normalizer;
    part.token = term.token;
    part.name.clear();
    part.value = 1;
    part.score = term.score;
    if (term.explainer != nullptr) term.explainer->describe(term.token, term.index, part);
  }

  void score(const Encoder::Explainer& explainer, int token, const Path& path,
             std::vector<double>& scores) const {
    const auto learnt = [&](int at) {
      return tagger_.matches() != nullptr ? tagger_.matches()->learnt_label(at, path[at])
                                          : path[at];
    };
    scores.clear();
    explainer.append_scores(token, token > 0 ? learnt(token - 1) : 0, learnt(token), scores);
    for (double& value : scores) value /= tagger_.model().temperature;
  }

  void compare(int token, const Path& rival, const Explanation& why) {
    const auto offer = [&](const Term& term) {
      bool is_shown = term.score != term.rival_score || (token == why.token && term.score != 0);
      if (!is_shown && token == why.token) {
        describe(term, scratch_);
        is_shown = scratch_.kind == ScorePart::Kind::feature;
      }
      if (is_shown) terms_.push_back(term);
    };
    for (const auto& explainer : explainers_) {
      score(*explainer, token, why.path, scores_);
      score(*explainer, token, rival, rival_scores_);
      for (std::size_t index = 0; index < scores_.size(); ++index) {
        offer({explainer.get(), token, index, scores_[index], rival_scores_[index]});
      }
    }
    if (token == 0 || !tagger_.lattice().has_leave()) return;
    const float* leave = tagger_.lattice().leave(token - 1);
    offer({nullptr, token, 0, leave[why.path[token - 1]], leave[rival[token - 1]]});
  }

  const Tagger& tagger_;
  std::span<const std::unique_ptr<Encoder::Explainer>> explainers_;
  std::vector<double> scores_;
  std::vector<double> rival_scores_;
  std::vector<Term> terms_;
  std::vector<std::pair<double, std::size_t>> order_;  // Minus each term's gap, and its index.
  ScorePart scratch_;
};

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
  ReasonFinder finder(tagger, sentence);
  const auto find_rival = [&](int token, Path& labels) {
    if (std::ranges::count(options.pins, token, &Pin::token) == 0) {
      return search.through(token, rival, labels);
    }
    ScoreOptions unpinned = options;
    unpinned.unpinned_token = token;
    return RivalSearch(tagger.score(sentence, unpinned), best.labels).through(token, rival, labels);
  };

  // Each rival changes a stretch of this and changes it back, so no token costs a whole path.
  Path labels = best.labels;
  Explanation why{.path = best.labels, .score = best.score};
  for (const int token : tokens) {
    const auto [begin, end, score] = find_rival(token, labels);
    why.token = token;
    why.differing = {static_cast<std::size_t>(begin), static_cast<std::size_t>(end)};
    why.rival_score = score;
    if (tagger.matches() != nullptr) why.pattern = tagger.matches()->pattern_at(token);
    if (why.pattern.empty()) {
      finder.give_reasons(labels, why);
    } else {
      why.reasons.clear();
    }
    if (begin < end) why.rival.swap(labels);
    visit(why);
    if (begin < end) why.rival.swap(labels);
    std::copy(best.labels.begin() + begin, best.labels.begin() + end, labels.begin() + begin);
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
