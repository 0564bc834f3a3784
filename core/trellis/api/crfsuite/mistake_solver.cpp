// CRFsuite's `ap`, `pa` and `arow`. Each decodes a sequence and, if a label is wrong, steps against
// features(best) - features(gold). They differ in the step, and in the loss that they report:
//
//     ap    a step of length 1     the share of the labels that are wrong
//     pa    PassiveAggressive      score(best) - score(gold) + the square root of the errors, or 1
//     arow  arow_step()            score(best) - score(gold) + the errors
#include <trellis/api/crfsuite/online_run.hpp>
#include <trellis/train/objectives/passive_aggressive.hpp>

#include <algorithm>
#include <cmath>

namespace trellis::crfsuite {
namespace {

bool averages_weights(const Parameters& given) {
  return given.algorithm != Algorithm::arow && given.averaging != 0;
}

class MistakeSolver final : public Solver {
 public:
  explicit MistakeSolver(const Problem& problem)
      : problem_(&problem),
        given_(problem.parameters),
        run_(problem, plain_steps(averages_weights(given_)), problem.sequences.size()),
        step_(problem.layout),
        variances_(given_.algorithm == Algorithm::arow ? run_.weights().size() : 0,
                   given_.variance.value_or(1)) {}

  std::optional<Iteration> advance() override {
    const auto loss = run_.advance(std::bind_front(&MistakeSolver::learn, this));
    if (!loss) return std::nullopt;
    // Averages still move once there are no mistakes, but AROW's weights do not.
    is_finished_ =
        *loss / static_cast<double>(problem_->sequences.size()) < given_.epsilon.value_or(0) ||
        (*loss == 0 && given_.algorithm == Algorithm::arow) ||
        run_.epochs() == given_.max_iterations.value_or(100);
    return Iteration{*loss};
  }

  void with_weights(const std::function<void(std::span<const float>)>& use) override {
    run_.with_final_weights(use);
  }

 private:
  double learn(const PlacedSequence& sequence, GradientSink& sink) {
    const double lead = hinge_.evaluate(problem_->layout, sequence, run_.weights().data());
    double errors = 0;
    for (int item = 0; item < hinge_.gradient.tokens(); ++item) {
      if (hinge_.gradient.node(item)[sequence.labels[item]] != 0) ++errors;
    }
    if (errors == 0) return 0;
    step_.collect(sequence, hinge_.gradient);

    double loss = errors / hinge_.gradient.tokens();
    double length = 1;
    if (given_.algorithm == Algorithm::pa) {
      const PassiveAggressive rule{
          static_cast<PassiveAggressive::Slack>(given_.pa_type.value_or(1)), given_.c.value_or(1)};
      loss = lead + (given_.error_sensitive != 0 ? std::sqrt(errors) : 1);
      length = rule.step_length(loss, step_.squared_norm());
    } else if (given_.algorithm == Algorithm::arow) {
      loss = lead + errors;
      length = step_by_variances(loss);
    }
    step_.give(sink, static_cast<float>(length));
    return loss;
  }

  double step_by_variances(double loss) {
    const std::size_t stride = problem_->layout.stride();
    const std::span rows = step_.rows();
    touched_.resize(step_.values().size());
    for (std::size_t index = 0; index < rows.size(); ++index) {
      std::copy_n(&variances_[rows[index] * stride], stride, &touched_[index * stride]);
    }
    const double length = arow_step(loss, given_.gamma.value_or(1), step_.values(), touched_);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      std::copy_n(&touched_[index * stride], stride, &variances_[rows[index] * stride]);
    }
    return length;
  }

  const Problem* problem_;
  Parameters given_;
  OnlineRun run_;
  SequenceLoss hinge_{hinge_objective({})};
  SequenceGradient step_;
  Floats variances_;
  Floats touched_;  // The variances of the step's rows.
};

}  // namespace

std::unique_ptr<Solver> mistake_solver(const Problem& problem) {
  return std::make_unique<MistakeSolver>(problem);
}

}  // namespace trellis::crfsuite
