// Learning from a teacher's whole distribution, and not only from its best path (Hinton, Vinyals
// and Dean 2015). The cross-entropy sums over all paths, but a path's score is a sum over its
// steps, so the teacher's marginal q of each step is all that it needs (Wang et al. 2021):
//
//     loss = log Z - sum over steps of q(step) score(step)
//
// Its gradient is the student's expected counts less the teacher's. With a teacher that is sure of
// one path, it is the loss of a CRF.
#include <trellis/lattice/marginals.hpp>
#include <trellis/train/objectives/objective.hpp>

namespace trellis {
namespace {

class SoftLabelObjective final : public Objective {
 public:
  explicit SoftLabelObjective(const ObjectiveSettings& settings)
      : margin_(settings.margin), for_hard_labels_(crf_objective(settings)) {}

  double evaluate(Lattice& scores, const Gold& gold, Occasion occasion,
                  Lattice& gradient) override {
    if (gold.soft.empty()) return for_hard_labels_->evaluate(scores, gold, occasion, gradient);
    for (const SoftStep& step : gold.soft) {
      scores.node(step.token)[step.label] -= margin_ * step.probability;
    }
    marginals_.compute(scores);
    marginals_.add_expectations(scores, gold.weight, gradient);
    double loss = marginals_.log_partition();
    for (const auto [token, previous, label, probability] : gold.soft) {
      loss -= probability * scores.step_score(token, previous, label);
      const float count = gold.weight * probability;
      gradient.node(token)[label] -= count;
      (token == 0 ? gradient.start()[label] : gradient.pair(token, previous, label)) -= count;
      if (token == scores.tokens() - 1) gradient.stop()[label] -= count;
    }
    return gold.weight * loss;
  }

 private:
  float margin_;
  std::unique_ptr<Objective> for_hard_labels_;
  Marginals marginals_;
};

}  // namespace

std::unique_ptr<Objective> soft_label_objective(const ObjectiveSettings& settings) {
  return std::make_unique<SoftLabelObjective>(settings);
}

}  // namespace trellis
