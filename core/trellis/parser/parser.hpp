#pragma once

#include <trellis/features/feature_table.hpp>
#include <trellis/parser/arc_features.hpp>
#include <trellis/parser/treebank.hpp>

#include <string>

namespace trellis {

/// A first-order (arc-factored) dependency parser's weights. Threads may share a const one.
struct ParserModel {
  std::string kind;        ///< How it was trained: "perceptron" or "ssvm".
  std::string tag_column;  ///< The column of CoNLL-U whose tags it reads.
  StringList relation_names;
  FeatureTable arcs;       ///< Rows of arc_columns.
  FeatureTable relations;  ///< Rows with a column for each relation.
};

/// A model with the scratch memory for using it: make one for each thread.
class Parser {
 public:
  /// `model` must outlive the parser.
  explicit Parser(const ParserModel& model) : model_(model) {}

  /// Finds the best tree, and then names each arc's relation.
  Tree parse(const Sentence& sentence);

  // The steps, for training. Each is about the sentence last given to score_arcs(), and its result
  // is valid until the next call.
  ArcScores& score_arcs(const Sentence& sentence);
  const FeatureRows& arc_rows(int head, int dependent);
  const FeatureRows& relation_rows(const Heads& heads, int dependent);
  /// A score for each relation, from what relation_rows() gave.
  std::span<float> score_relations(const FeatureRows& rows);

 private:
  const ParserModel& model_;
  ArcFeatures features_;
  FeatureKeys keys_;
  FeatureRows rows_;
  Floats row_;
  ArcScores arcs_;
  Eisner eisner_;
};

}  // namespace trellis
