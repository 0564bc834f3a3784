#pragma once

#include <trellis/encoders/trainable.hpp>
#include <trellis/train/optimizers/online_optimizer.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace trellis {

/// The loop of stochastic gradient descent, for taggers and parsers alike: it shuffles the corpus
/// for each epoch, and takes a step for each batch.
class OnlineLoop {
 public:
  /// Gives the gradient of some sentences to the sink, and returns their loss.
  using RunBatch = std::function<double(std::span<const std::size_t>, Occasion, GradientSink&)>;

  OnlineLoop(std::span<const Parameter> parameters, std::size_t sentences, const Plan& plan,
             std::uint64_t seed);

  /// Does a little more of epoch `pass`, from 0. If that ends it, returns its summed loss.
  std::optional<double> advance(int pass, ThreadPool& pool, const RunBatch& run);
  /// How much of the epoch is done, from 0 to 1.
  double fraction() const {
    return static_cast<double>(position_) / static_cast<double>(order_.size());
  }
  OnlineOptimizer& optimizer() { return *optimizer_; }

  void save(ArchiveWriter& archive) const;
  void load(ArchiveReader& archive);

 private:
  std::size_t batch_;
  std::uint64_t seed_;
  std::vector<std::size_t> order_;
  int shuffled_for_ = -1;
  std::unique_ptr<OnlineOptimizer> optimizer_;
  std::size_t position_ = 0;
  double loss_ = 0;
};

}  // namespace trellis
