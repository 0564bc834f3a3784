// An HMM is a lattice whose transition weights and word weights are log probabilities. The gradient
// of a path's score with respect to those weights is the path's counts, and that of log Z is the
// expected counts. So the network that trains a CRF also counts for an HMM, and does the E step of
// Baum-Welch (Baum et al. 1970).
#include <trellis/lattice/marginals.hpp>
#include <trellis/train/objectives/objective.hpp>

namespace trellis {
namespace {

class CountingObjective final : public Objective {
 public:
  double evaluate(Lattice& scores, const Gold& gold, Occasion /*occasion*/,
                  Lattice& counts) override {
    if (gold.labels[0] != Gold::unknown) {
      counts.add_to_path(gold.labels, gold.weight);
      return 0;
    }
    marginals_.compute(scores);
    marginals_.add_expectations(scores, gold.weight, counts);
    return -gold.weight * marginals_.log_partition();
  }

 private:
  Marginals marginals_;
};

}  // namespace

std::unique_ptr<Objective> counting_objective(const ObjectiveSettings& /*settings*/) {
  return std::make_unique<CountingObjective>();
}

}  // namespace trellis
