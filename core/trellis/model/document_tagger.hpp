#pragma once

#include <trellis/graph/rule_graph.hpp>
#include <trellis/graph/rule_report.hpp>
#include <trellis/model/tagger.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// A labelled document. Only a solver fills in more than `taggings`.
struct TaggedDocument {
  struct Factor {
    RuleFactor where;
    bool was_met = false;  ///< By Viterbi's labels.
    bool is_met = false;
  };

  std::vector<Tagging> taggings;  ///< Scores and confidences are the model's own, without rules.
  std::vector<Path> viterbi;
  std::vector<Factor> factors;
  /// The whole document's best score and bound, after each iteration of its problems side by side.
  std::vector<GraphSolution::Step> trace;
};

/// Labels documents under any decoder: each sentence alone, and then, if the decoder is a factor
/// graph solver, together under the rules.
class DocumentTagger {
 public:
  /// `tagger` must outlive it. Throws on a rule that Rule::parse() refuses, and on a decoder that
  /// cannot honour rules.
  DocumentTagger(Tagger& tagger, TagOptions options, std::span<const std::string> rules);

  /// If not, there is nothing in report().
  bool has_solver() const { return has_solver_; }
  /// Whether some rule reaches past a sentence. If not, a document may be given in any pieces.
  bool needs_documents() const;
  /// Throws if a document may not have that many tokens.
  static void check_document_size(std::size_t tokens, Location where);

  /// The result breaks no hard rule: else this throws, naming the rule and its line in `file`.
  /// `pins`, if given, has each sentence's own, in place of those in the options. The result lasts
  /// until the next call.
  const TaggedDocument& tag(std::span<const Sentence> document, std::string_view file,
                            std::span<const std::vector<Pin>> pins = {});

  /// Of all that it has tagged.
  const RuleReport& report() const { return report_; }

 private:
  struct Problem {
    std::vector<int> sentences;
    std::vector<RuleFactor> factors;
    bool is_broken = false;
  };

  const Lattice& score(int sentence);
  void apply_rules(std::string_view file, std::span<const double> scores);
  std::vector<Problem> problems_of(const TaggedDocument& result) const;
  RuleGraph graph_of(const Problem& problem);
  GraphSolution solve_problem(const Problem& problem, std::span<Path> paths);
  [[noreturn]] void refuse(const Problem& problem, bool is_proved);
  void finish(std::span<Path> paths, TaggedDocument& result);

  Tagger& tagger_;
  TagOptions options_;
  std::vector<Rule> rules_;
  bool has_solver_ = false;
  RuleReport report_;
  TaggedDocument result_;
  std::span<const Sentence> document_;
  std::span<const std::vector<Pin>> pins_;
};

}  // namespace trellis
