// Trellis's own default for sparse features: a few epochs of AdaGrad on the softmax-margin loss.
// Every attribute has a weight for every label, and so a whole row.
#include <trellis/api/crfsuite/online_run.hpp>
#include <trellis/encoders/sparse/sparse_gradient.hpp>
#include <trellis/encoders/sparse/sparse_plan.hpp>
#include <trellis/train/objectives/table.hpp>

namespace trellis::crfsuite {
namespace {

Plan adagrad_plan(const Problem& problem) {
  const Parameters& given = problem.parameters;
  std::size_t features = 0;
  for (const PlacedSequence& sequence : problem.sequences) features += sequence.rows.ids.size();
  Plan plan =
      sparse_plan({.objective = objective_table.front().traits, .has_l2 = given.c2.has_value()},
                  {.tokens = problem.items,
                   .features = features,
                   .is_dense = problem.attributes <= most_dense_attributes(problem.items),
                   .has_spans = problem.has_spans});
  plan.epochs = given.max_iterations.value_or(plan.epochs);
  plan.l1 = given.c1.value_or(0);
  plan.l2 = given.c2.value_or(0);
  return plan;
}

class AdagradSolver final : public Solver {
 public:
  explicit AdagradSolver(const Problem& problem)
      : layout_(&problem.layout),
        plan_(adagrad_plan(problem)),
        run_(problem, plan_, problem.sequences.size()),
        crf_(crf_objective({.margin = plan_.margin})) {}

  std::optional<Iteration> advance() override {
    const auto loss = run_.advance([this](const PlacedSequence& sequence, GradientSink& sink) {
      const double own = crf_.evaluate(*layout_, sequence, run_.weights().data());
      sink.add_dense(0, 0, layout_->labels(), crf_.gradient.pair(1), layout_->stride());
      rows_.aim({&sink, 0, layout_->stride()});
      for (int item = 0; item < crf_.gradient.tokens(); ++item) {
        rows_.add(sequence.rows, item, crf_.gradient.node(item), 1);
      }
      return own;
    });
    is_finished_ = run_.epochs() == plan_.epochs;
    return loss ? std::optional(Iteration{*loss}) : std::nullopt;
  }

  void with_weights(const std::function<void(std::span<const float>)>& use) override {
    run_.with_final_weights(use);
  }

  float temperature() const override {
    return plan_.temperature + plan_.temperature_per_margin * plan_.margin;
  }

 private:
  const FeatureLayout* layout_;
  Plan plan_;
  OnlineRun run_;
  SequenceLoss crf_;
  SparseGradient rows_;
};

}  // namespace

std::unique_ptr<Solver> adagrad_solver(const Problem& problem) {
  return std::make_unique<AdagradSolver>(problem);
}

}  // namespace trellis::crfsuite
