// The conditional random field (Lafferty, McCallum and Pereira 2001):
//
//     loss = log Z - log Z(gold)
//
// Z sums exp(score) over all paths, and Z(gold) over those that agree with what is known: one path,
// unless labels are partial (Tsuboi et al. 2008). The gradient of a log Z is the marginals, so that
// of the loss is the model's expected counts less gold's. With a margin this is the softmax-margin
// loss of Gimpel and Smith (2010).
#include <trellis/lattice/marginals.hpp>
#include <trellis/train/objectives/objective.hpp>

namespace trellis {
namespace {

class CrfObjective final : public Objective {
 public:
  explicit CrfObjective(float margin) : margin_(margin) {}

  double evaluate(Lattice& scores, const Gold& gold, Occasion /*occasion*/,
                  Lattice& gradient) override {
    for (int token = 0; token < scores.tokens(); ++token) {
      if (gold.labels[token] != Gold::unknown) scores.node(token)[gold.labels[token]] -= margin_;
    }
    const double all = add_log_partition(scores, gold.weight, gradient);
    if (!gold.is_partial()) {
      gradient.add_to_path(gold.labels, -gold.weight);
      return all - gold.weight * scores.score(gold.labels);
    }
    for (int token = 0; token < scores.tokens(); ++token) {
      scores.restrict(token, gold.allowed[token]);
    }
    return all + add_log_partition(scores, -gold.weight, gradient);
  }

 private:
  double add_log_partition(const Lattice& scores, float weight, Lattice& gradient) {
    marginals_.compute(scores);
    marginals_.add_expectations(scores, weight, gradient);
    return weight * marginals_.log_partition();
  }

  float margin_;
  Marginals marginals_;
};

}  // namespace

std::unique_ptr<Objective> crf_objective(const ObjectiveSettings& settings) {
  return std::make_unique<CrfObjective>(settings.margin);
}

}  // namespace trellis
