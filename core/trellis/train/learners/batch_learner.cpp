#include <trellis/train/learners/learner.hpp>
#include <trellis/train/optimizers/lbfgs.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

class BatchLearner final : public Learner {
 public:
  BatchLearner(std::unique_ptr<Network> network, const Plan& plan)
      : network_(std::move(network)),
        gradient_(network_->parameters()),
        lbfgs_(gather(), {.l1 = plan.l1, .l2 = plan.l2}, network_->pool()) {}

  std::optional<PassEnd> advance(int /*pass*/) override {
    loss_ += network_->run_in_order(position_, gradient_);
    if (position_ < network_->sentence_count()) return std::nullopt;

    const Lbfgs::Outcome outcome = lbfgs_.report(std::exchange(loss_, 0), gradient_.values());
    position_ = 0;
    gradient_.clear(network_->pool());
    scatter(lbfgs_.trial());
    if (outcome == Lbfgs::Outcome::searching) return std::nullopt;
    return PassEnd{lbfgs_.value(), outcome == Lbfgs::Outcome::converged};
  }

  double fraction() const override {
    return static_cast<double>(position_) / static_cast<double>(network_->sentence_count());
  }

  Encoders freeze() override {
    scatter(lbfgs_.point());
    auto frozen = network_->freeze();
    scatter(lbfgs_.trial());
    return frozen;
  }

 private:
  Floats gather() {
    Floats point;
    for (const Parameter& parameter : network_->parameters()) {
      point.insert(point.end(), parameter.weights->values.begin(), parameter.weights->values.end());
    }
    return point;
  }

  void scatter(Floats& point) {
    for (std::size_t index = 0; index < network_->parameters().size(); ++index) {
      const std::span<const float> from = gradient_.part(point, index);
      float* to = network_->parameters()[index].weights->values.data();
      network_->pool().share(from.size(), [&](std::size_t begin, std::size_t end) {
        std::copy(from.data() + begin, from.data() + end, to + begin);
      });
    }
  }

  std::unique_ptr<Network> network_;
  GradientSum gradient_;
  Lbfgs lbfgs_;
  std::size_t position_ = 0;
  double loss_ = 0;
};

}  // namespace

std::unique_ptr<Learner> batch_learner(std::unique_ptr<Network> network, const Plan& plan) {
  return std::make_unique<BatchLearner>(std::move(network), plan);
}

}  // namespace trellis
