#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/encoders/sparse/sparse_gradient.hpp>
#include <trellis/parser/parser.hpp>
#include <trellis/train/learners/online_loop.hpp>
#include <trellis/train/recipe.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace trellis {

/// Trains a dependency parser with the taggers' own loop, hinge loss and sparse rows.
class ParserTrainer {
 public:
  /// `corpus` must have been read with treebank_options(), and must outlive the trainer. Of the
  /// options it uses `model`, which is perceptron or ssvm, `seed`, and those of the optimizer.
  ParserTrainer(const Corpus& corpus, const TrainOptions& options);

  int passes() const { return passes_; }
  bool is_finished() const { return passes_ == plan_.epochs; }
  /// Does a little more. If that ends an epoch, returns its summed loss.
  std::optional<double> step();

  /// As it stands: averaged, without its empty rows, and quantised.
  ParserModel model();

 private:
  void index_features();
  double learn(std::size_t sentence);

  const Corpus& corpus_;
  Plan plan_;
  std::vector<Heads> heads_;
  std::vector<std::vector<int>> relations_;
  ParserModel model_;
  Parser parser_{model_};
  Eisner eisner_;
  std::unique_ptr<OnlineLoop> loop_;
  ThreadPool one_thread_{1};
  SparseGradient arc_gradient_;
  SparseGradient relation_gradient_;
  int passes_ = 0;
};

}  // namespace trellis
