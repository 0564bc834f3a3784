#pragma once

#include <trellis/model/tagger.hpp>

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace trellis {

inline constexpr Names<ScorePart::Kind, 7> score_part_names{
    "kind of score", {"start", "transition", "stop", "feature", "emission", "token", "normalizer"}};

/// Why a token has its label: the best path, against the best one that gives the token another.
struct Explanation {
  /// A term of the score, under both paths.
  struct Reason {
    ScorePart part;  ///< With its score under `path`.
    double rival_score = 0;
    double gap() const { return part.score == rival_score ? 0 : part.score - rival_score; }
  };

  int token = 0;
  Path path;
  double score = 0;
  Path rival;  ///< Empty if no other label is possible there.
  double rival_score = 0;
  /// "file:line" of the pattern that gave the token its label, if one did. It then has no rival.
  std::string pattern;
  Range differing;  ///< The tokens to which the two paths give different labels.
  /// The token's own terms, and those of other tokens that differ between the paths, with the
  /// widest gap first. The gaps sum to score - rival_score.
  std::vector<Reason> reasons;
};

/// `rival` is the label to compare with; by default, the runner-up. A pin on the token itself holds
/// for the path, and not for its rival. Replaces the tagger's lattice.
Explanation explain(Tagger& tagger, const Sentence& sentence, int token,
                    std::optional<int> rival = std::nullopt, const ScoreOptions& options = {});

/// What it is shown lasts only until it returns.
using ExplanationVisitor = std::function<void(const Explanation&)>;

/// The same for many tokens, which share the work that depends on the whole sentence.
void explain_each(Tagger& tagger, const Sentence& sentence, std::span<const int> tokens,
                  std::optional<int> rival, const ScoreOptions& options,
                  const ExplanationVisitor& visit);

}  // namespace trellis
