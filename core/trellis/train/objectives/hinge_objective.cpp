#include <trellis/lattice/viterbi.hpp>
#include <trellis/train/objectives/hinge.hpp>
#include <trellis/train/objectives/objective.hpp>

namespace trellis {
namespace {

struct ChainStructure {
  using Solution = Path;

  Lattice& scores;
  Lattice& gradient;
  Viterbi& viterbi;

  void handicap(const Path& path, float amount) const {
    for (int token = 0; token < scores.tokens(); ++token) scores.node(token)[path[token]] -= amount;
  }
  void argmax(Path& path) const { viterbi.decode(scores, path); }
  double score(const Path& path) const { return scores.score(path); }
  void add_gradient(const Path& path, float amount) const { gradient.add_to_path(path, amount); }
};

class HingeObjective final : public Objective {
 public:
  explicit HingeObjective(float margin) : margin_(margin) {}

  double evaluate(Lattice& scores, const Gold& gold, Occasion /*occasion*/,
                  Lattice& gradient) override {
    ChainStructure chain{scores, gradient, viterbi_};
    return hinge_loss(chain, gold.labels, margin_, gold.weight, rival_);
  }

 private:
  float margin_;
  Viterbi viterbi_;
  Path rival_;
};

}  // namespace

std::unique_ptr<Objective> hinge_objective(const ObjectiveSettings& settings) {
  return std::make_unique<HingeObjective>(settings.margin);
}

}  // namespace trellis
