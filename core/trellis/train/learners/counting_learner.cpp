// Expectation maximisation. An epoch sums the counts, which is the E step, and then each encoder
// turns its counts into probabilities. That cannot lower the likelihood. Where the labels are
// known, so are the counts, and one epoch is all.
#include <trellis/train/learners/learner.hpp>

#include <limits>
#include <utility>

namespace trellis {
namespace {

class CountingLearner final : public Learner {
 public:
  CountingLearner(std::unique_ptr<Network> network, bool is_supervised)
      : network_(std::move(network)),
        is_supervised_(is_supervised),
        counts_(network_->parameters()) {}

  std::optional<PassEnd> advance(int /*pass*/) override {
    loss_ += network_->run_in_order(position_, counts_);
    if (position_ < network_->sentence_count()) return std::nullopt;

    const double fit = network_->maximize(counts_);
    counts_.clear(network_->pool());
    position_ = 0;
    if (is_supervised_) return PassEnd{.loss = -fit, .has_converged = true};

    constexpr double tolerance = 1e-7;
    const double gain = std::exchange(last_loss_, loss_) - loss_;
    return PassEnd{.loss = std::exchange(loss_, 0), .has_converged = gain < tolerance * last_loss_};
  }

  double fraction() const override {
    return static_cast<double>(position_) / static_cast<double>(network_->sentence_count());
  }

  Encoders freeze() override { return network_->freeze(); }

 private:
  std::unique_ptr<Network> network_;
  bool is_supervised_;
  GradientSum counts_;
  std::size_t position_ = 0;
  double loss_ = 0;
  double last_loss_ = std::numeric_limits<double>::infinity();
};

}  // namespace

std::unique_ptr<Learner> counting_learner(std::unique_ptr<Network> network, bool is_supervised) {
  return std::make_unique<CountingLearner>(std::move(network), is_supervised);
}

}  // namespace trellis
