#pragma once

#include <trellis/base/names.hpp>
#include <trellis/corpus/sentence.hpp>
#include <trellis/graph/factor_graph.hpp>
#include <trellis/labels/labels.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// Something asked of a labelling that no score of neighbouring labels can express.
struct Rule {
  enum class Kind : std::uint8_t { at_least, at_most, same_type };

  std::string text;  ///< As the user wrote it.
  Kind kind = Kind::same_type;
  double penalty = hard_penalty;
  int bound = 0;
  std::vector<bool> counts_label;  ///< For each label: whether a count takes in its tokens.
  std::vector<bool> counts_span;   ///< For each label: whether it takes in the spans that it opens.
  bool links_every_word = false;   ///< Otherwise same-type links those that start with a capital.

  /// Reads one of these, which is hard unless "@PENALTY" follows it:
  ///
  ///     at-least:N:NAMES   at-most:N:NAMES   same-type   same-type:all
  ///
  /// NAMES are span types or labels, between commas; one that ends in * stands for all that begin
  /// so. Throws, naming the rule, if it is malformed or `labels` has no such name.
  static Rule parse(std::string_view text, const LabelSet& labels);

  bool counts(int label, bool opens_span) const {
    return counts_label[label] || (opens_span && counts_span[label]);
  }
};

inline constexpr Names<Rule::Kind, 3> rule_kind_names{"rule", {"at-least", "at-most", "same-type"}};

/// The class that same-type compares: 0 outside spans and else 1 more than the span's type; or, in
/// a task without spans, the label itself.
int type_class(const LabelSet& labels, int label);

/// One use of a rule in a document: a count over a sentence, from its first token to its last, or a
/// link from a word to where it next occurs.
struct RuleFactor {
  struct Place {
    int sentence = 0;
    int token = 0;
  };
  int rule = 0;
  Place first;
  Place last;
};

std::vector<RuleFactor> rule_factors(std::span<const Rule> rules,
                                     std::span<const Sentence> document);

/// Whether `paths`, one for each sentence of the document, meet a factor of that rule.
bool is_met(const Rule& rule, const RuleFactor& factor, const LabelSet& labels,
            std::span<const Path> paths);

}  // namespace trellis
