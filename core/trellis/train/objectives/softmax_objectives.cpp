// Losses that are a sum of small softmaxes. The local classifier has one for each token. The MEMM
// has one for each step, given the gold label before it, and so never trains on the states that its
// own mistakes lead to. Learning to search does, by DAgger (Ross, Gordon and Bagnell 2011): the
// label before comes from gold with a chance that halves at each pass, and else from the model's
// own greedy choice, and the expert says what is best from there.
#include <trellis/base/random.hpp>
#include <trellis/lattice/pair_weights.hpp>
#include <trellis/train/objectives/objective.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace trellis {
namespace {

// Turns a row of scores into the gradient of -log P(one of `targets`), and returns that loss.
double softmax_loss(Floats& row, std::span<const int> targets, float margin, Floats& scratch) {
  const auto normalize = [](Floats& scores) {
    const float shift = exp_below_one(scores.data(), scores.data(), scores.size());
    const float sum = simd::sum(scores.data(), scores.size());
    simd::scale(scores.data(), scores.data(), 1 / sum, scores.size());
    return shift + std::log(double{sum});
  };
  for (const int label : targets) row[label] -= margin;
  if (targets.size() == 1) {
    const double target = row[targets[0]];
    const double all = normalize(row);
    row[targets[0]] -= 1;
    return all - target;
  }
  scratch.assign(row.size(), minus_infinity);
  for (const int label : targets) scratch[label] = row[label];
  const double loss = normalize(row) - normalize(scratch);
  simd::add_scaled(row.data(), scratch.data(), -1, row.size());
  return loss;
}

class LocalObjective final : public Objective {
 public:
  LocalObjective(float margin, std::vector<float> label_weights)
      : margin_(margin), label_weights_(std::move(label_weights)) {}

  double evaluate(Lattice& scores, const Gold& gold, Occasion /*occasion*/,
                  Lattice& gradient) override {
    double loss = 0;
    for (int token = 0; token < scores.tokens(); ++token) {
      const int& label = gold.labels[token];
      const bool is_known = label != Gold::unknown;
      const float weight =
          gold.weight * (is_known && !label_weights_.empty() ? label_weights_[label] : 1);
      row_.assign(scores.node(token), scores.node(token) + scores.stride());
      loss += weight * softmax_loss(row_, is_known ? std::span(&label, 1) : gold.allowed[token],
                                    margin_, scratch_);
      simd::add_scaled(gradient.node(token), row_.data(), weight, row_.size());
    }
    return loss;
  }

 private:
  float margin_;
  std::vector<float> label_weights_;
  Floats row_;
  Floats scratch_;
};

class StepwiseObjective final : public Objective {
 public:
  StepwiseObjective(float margin, bool explores) : margin_(margin), explores_(explores) {}

  double evaluate(Lattice& scores, const Gold& gold, Occasion occasion,
                  Lattice& gradient) override {
    const double gold_chance = explores_ ? std::exp2(-occasion.pass) : 1;
    double loss = 0;
    int previous = 0;
    for (int token = 0; token < scores.tokens(); ++token) {
      row_.resize(scores.stride());
      scores.step_scores(token, previous, row_.data());
      find_targets(scores, gold, token);
      const bool follows_expert = unit_hash(occasion.seed, token) < gold_chance;
      const int choice =
          follows_expert
              ? *std::ranges::max_element(targets_, {}, [&](int label) { return row_[label]; })
              : static_cast<int>(std::ranges::max_element(row_) - row_.begin());

      loss += gold.weight * softmax_loss(row_, targets_, margin_, scratch_);
      gradient.add_to_step(token, previous, row_.data(), gold.weight);
      previous = choice;
    }
    return loss;
  }

 private:
  // The expert. Gold's label is best where it is legal. Where a mistake has made it illegal, any
  // legal label is one error, and those after which gold's next label is legal again cause no more.
  void find_targets(const Lattice& scores, const Gold& gold, int token) {
    targets_.assign(1, gold.labels[token]);
    if (row_[targets_[0]] > minus_infinity) return;
    targets_.clear();
    for (const bool looks_ahead : {token + 1 < scores.tokens(), false}) {
      for (int label = 0; label < scores.labels(); ++label) {
        if (row_[label] == minus_infinity) continue;
        if (!looks_ahead ||
            scores.pair(token + 1, label, gold.labels[token + 1]) > minus_infinity) {
          targets_.push_back(label);
        }
      }
      if (!targets_.empty()) return;
    }
    throw NoPath();
  }

  float margin_;
  bool explores_;
  std::vector<int> targets_;
  Floats row_;
  Floats scratch_;
};

}  // namespace

std::unique_ptr<Objective> local_objective(const ObjectiveSettings& settings) {
  return std::make_unique<LocalObjective>(settings.margin, settings.label_weights);
}

std::unique_ptr<Objective> memm_objective(const ObjectiveSettings& settings) {
  return std::make_unique<StepwiseObjective>(settings.margin, false);
}

std::unique_ptr<Objective> search_objective(const ObjectiveSettings& settings) {
  return std::make_unique<StepwiseObjective>(settings.margin, true);
}

}  // namespace trellis
