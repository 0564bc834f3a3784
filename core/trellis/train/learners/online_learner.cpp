#include <trellis/base/hash.hpp>
#include <trellis/base/random.hpp>
#include <trellis/train/learners/learner.hpp>
#include <trellis/train/learners/online_loop.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace trellis {

OnlineLoop::OnlineLoop(std::span<const Parameter> parameters, std::size_t sentences,
                       const Plan& plan, std::uint64_t seed)
    : batch_(plan.batch),
      seed_(seed),
      order_(sentences),
      optimizer_(online_optimizer(parameters, plan, (sentences + batch_ - 1) / batch_)) {}

std::optional<double> OnlineLoop::advance(int pass, ThreadPool& pool, const RunBatch& run) {
  constexpr std::size_t sentences_at_a_time = 32;
  const Occasion occasion{pass, hash_combine(seed_, pass + 1)};
  if (std::exchange(shuffled_for_, pass) != pass) {
    std::iota(order_.begin(), order_.end(), 0);
    Random(occasion.seed).shuffle(std::span(order_));
  }
  for (const std::size_t pause = std::min(order_.size(), position_ + sentences_at_a_time);
       position_ < pause;) {
    const auto batch =
        std::span(order_).subspan(position_, std::min(batch_, order_.size() - position_));
    loss_ += run(batch, occasion, *optimizer_);
    optimizer_->end_step(pool);
    position_ += batch.size();
  }
  if (position_ < order_.size()) return std::nullopt;
  optimizer_->end_pass();
  position_ = 0;
  return std::exchange(loss_, 0);
}

void OnlineLoop::save(ArchiveWriter& archive) const {
  archive.put_integers("position", std::array{static_cast<std::uint32_t>(position_)});
  archive.put_floats("loss", std::array{static_cast<float>(loss_)});
  optimizer_->save(archive);
}

void OnlineLoop::load(ArchiveReader& archive) {
  position_ = archive.get_integers("position", 1, order_.size())[0];
  loss_ = archive.get_floats("loss", 1)[0];
  optimizer_->load(archive);
}

namespace {

class OnlineLearner final : public Learner {
 public:
  OnlineLearner(std::unique_ptr<Network> network, const Plan& plan, std::uint64_t seed)
      : network_(std::move(network)),
        loop_(network_->parameters(), network_->sentence_count(), plan, seed) {}

  std::optional<PassEnd> advance(int pass) override {
    const auto loss =
        loop_.advance(pass, network_->pool(), std::bind_front(&Network::run, network_.get()));
    return loss ? std::optional(PassEnd{*loss}) : std::nullopt;
  }
  double fraction() const override { return loop_.fraction(); }

  Encoders freeze() override {
    Encoders frozen;
    loop_.optimizer().with_final_weights([&] { frozen = network_->freeze(); });
    return frozen;
  }

  void save(ArchiveWriter& archive) const override { loop_.save(archive); }
  void load(ArchiveReader& archive) override { loop_.load(archive); }

 private:
  std::unique_ptr<Network> network_;
  OnlineLoop loop_;
};

}  // namespace

std::unique_ptr<Learner> online_learner(std::unique_ptr<Network> network, const Plan& plan,
                                        std::uint64_t seed) {
  return std::make_unique<OnlineLearner>(std::move(network), plan, seed);
}

}  // namespace trellis
