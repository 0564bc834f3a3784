#include <trellis/base/hash.hpp>
#include <trellis/base/random.hpp>
#include <trellis/train/learners/learner.hpp>
#include <trellis/train/optimizers/online_optimizer.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace trellis {
namespace {

class OnlineLearner final : public Learner {
 public:
  OnlineLearner(std::unique_ptr<Network> network, const Plan& plan, std::uint64_t seed)
      : network_(std::move(network)),
        plan_(plan),
        seed_(seed),
        order_(network_->sentence_count()),
        optimizer_(online_optimizer(network_->parameters(), plan,
                                    (order_.size() + plan.batch - 1) / plan.batch)) {}

  std::optional<PassEnd> advance(int pass) override {
    constexpr std::size_t sentences_at_a_time = 32;
    const Occasion occasion{pass, hash_combine(seed_, pass + 1)};
    if (std::exchange(shuffled_for_, pass) != pass) {
      std::iota(order_.begin(), order_.end(), 0);
      Random(occasion.seed).shuffle(std::span(order_));
    }
    for (const std::size_t pause = std::min(order_.size(), position_ + sentences_at_a_time);
         position_ < pause;) {
      const auto batch = std::span(order_).subspan(
          position_, std::min<std::size_t>(plan_.batch, order_.size() - position_));
      loss_ += network_->run(batch, occasion, *optimizer_);
      optimizer_->end_step(network_->pool());
      position_ += batch.size();
    }
    if (position_ < order_.size()) return std::nullopt;
    optimizer_->end_pass();
    position_ = 0;
    return PassEnd{.loss = std::exchange(loss_, 0)};
  }

  double fraction() const override {
    return static_cast<double>(position_) / static_cast<double>(order_.size());
  }

  Encoders freeze() override {
    Encoders frozen;
    optimizer_->with_final_weights([&] { frozen = network_->freeze(1 / plan_.temperature); });
    return frozen;
  }

  void save(ArchiveWriter& archive) const override {
    archive.put_integers("position", std::array{static_cast<std::uint32_t>(position_)});
    archive.put_floats("loss", std::array{static_cast<float>(loss_)});
    optimizer_->save(archive);
  }

  void load(ArchiveReader& archive) override {
    position_ = archive.get_integers("position", 1, order_.size())[0];
    loss_ = archive.get_floats("loss", 1)[0];
    optimizer_->load(archive);
  }

 private:
  std::unique_ptr<Network> network_;
  Plan plan_;
  std::uint64_t seed_;
  std::vector<std::size_t> order_;
  int shuffled_for_ = -1;
  std::unique_ptr<OnlineOptimizer> optimizer_;
  std::size_t position_ = 0;
  double loss_ = 0;
};

}  // namespace

std::unique_ptr<Learner> online_learner(std::unique_ptr<Network> network, const Plan& plan,
                                        std::uint64_t seed) {
  return std::make_unique<OnlineLearner>(std::move(network), plan, seed);
}

}  // namespace trellis
