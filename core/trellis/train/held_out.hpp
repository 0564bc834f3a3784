#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/eval/scores.hpp>
#include <trellis/model/tagger.hpp>

#include <memory>
#include <string>
#include <vector>

namespace trellis {

/// What a corpus leaves unsaid, and so cannot hold against a model.
struct Unsaid {
  bool has_partial_labels = false;
  std::vector<std::string> types;  ///< Of span, which its O does not deny.

  bool is_nothing() const { return !has_partial_labels && types.empty(); }
};

/// Gold labels that judge a model's claims: its spans or, if it has none, its tokens' labels.
class Judge {
 public:
  struct Verdict {
    std::size_t claim = 0;  ///< The index of the span, or of the token.
    bool is_right = false;
  };
  struct Verdicts {
    std::vector<Verdict> claims;
    std::size_t gold = 0;  ///< How many right claims there were to make.
  };

  /// `labels` are the model's.
  Judge(const Corpus& gold, LabelSet labels, Unsaid unsaid);

  /// Leaves out each claim that the sentence's labels say nothing about.
  Verdicts judge(const Sentence& sentence, const Tagging& tagging);

 private:
  LabelSet labels_;
  LabelSet gold_labels_;
  Unsaid unsaid_;
};

/// Span F1, or accuracy where there are no spans, on what `gold` does say.
double held_out_score(const std::shared_ptr<const Model>& model, const Corpus& gold,
                      const Unsaid& unsaid, bool constraints);

}  // namespace trellis
