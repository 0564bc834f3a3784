// CRFsuite's `l2sgd`: stochastic gradient descent on  -sum of log P(labels | items) + c2 |w|^2,
// with the falling rate of Pegasos (Shalev-Shwartz, Singer and Srebro 2007). With N sequences and
// lambda = 2 c2 / N, step t shrinks the weights and then moves them:
//
//     rate = first rate / (1 + lambda t first rate)
//     w = (1 - lambda rate) w - rate g
//
// The shrinking factors telescope, so that w is always -rate times the sum of every g so far. Only
// that sum is kept, and a step costs only the features that it touches.
#include <trellis/api/crfsuite/online_run.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace trellis::crfsuite {
namespace {

/// A run of that descent, from one first rate.
class Descent {
 public:
  Descent(const Problem& problem, double first_rate, std::size_t count)
      : layout_(&problem.layout),
        run_(problem, plain_steps(false), count),
        step_(problem.layout),
        first_rate_(first_rate),
        lambda_(2 * problem.parameters.c2.value_or(1) /
                static_cast<double>(problem.sequences.size())),
        count_(static_cast<double>(count)) {}

  /// If it ends an epoch, returns the loss, with that many sequences' share of the penalty.
  std::optional<double> advance() {
    const auto loss = run_.advance([this](const PlacedSequence& sequence, GradientSink& sink) {
      rate_ = static_cast<float>(first_rate_ / (1 + lambda_ * steps_++ * first_rate_));
      const double own = crf_.evaluate(*layout_, sequence, run_.weights().data(), rate_);
      step_.collect(sequence, crf_.gradient);
      step_.give(sink, 1);
      return own;
    });
    if (!loss) return std::nullopt;
    double squares = 0;
    for (const double sum : run_.weights()) squares += sum * sum;
    return *loss + lambda_ / 2 * count_ * rate_ * rate_ * squares;
  }

  void copy_weights(Floats& weights) const {
    simd::scale(weights.data(), run_.weights().data(), rate_, weights.size());
  }

 private:
  const FeatureLayout* layout_;
  OnlineRun run_;
  SequenceLoss crf_{crf_objective({})};
  SequenceGradient step_;
  double first_rate_;
  double lambda_;
  double count_;
  double steps_ = 0;
  float rate_ = 0;
};

/// Bottou's way to choose the first rate: give each of several an epoch on a sample. It tries ever
/// greater ones while they lower the loss, and then ever smaller ones.
class RateCalibration {
 public:
  explicit RateCalibration(const Problem& problem)
      : given_(problem.parameters),
        samples_(std::min<std::size_t>(problem.sequences.size(),
                                       given_.calibration_samples.value_or(1000))),
        rate_(given_.calibration_eta.value_or(0.1F)),
        first_rate_(rate_),
        best_rate_(rate_) {
    for (std::uint64_t index = 0; index < samples_; ++index) {
      const auto& sequence = problem.sequences[index * problem.sequences.size() / samples_];
      loss_at_zero_ +=
          static_cast<double>(sequence.labels.size()) * std::log(problem.layout.labels());
    }
  }

  std::size_t samples() const { return samples_; }
  /// The one to try or, once it is done, the best.
  double rate() const { return is_done_ ? best_rate_ : rate_; }
  bool is_done() const { return is_done_; }

  void report(double loss) {
    const double factor = given_.calibration_rate.value_or(2);
    const bool helps = loss < loss_at_zero_;
    if (loss < best_loss_) {
      best_loss_ = loss;
      best_rate_ = rate_;
    }
    const bool has_enough = helps && ++candidates_ == given_.calibration_candidates.value_or(10);
    is_done_ =
        ++trials_ == given_.calibration_max_trials.value_or(20) || (has_enough && !is_rising_);
    if (is_rising_ && (has_enough || !helps)) {
      is_rising_ = false;
      candidates_ = 0;
      rate_ = first_rate_;
    }
    rate_ = is_rising_ ? rate_ * factor : rate_ / factor;
    is_done_ |= rate_ < 1e-30;
  }

 private:
  Parameters given_;
  std::size_t samples_;
  double rate_;
  double first_rate_;
  double best_rate_;
  double best_loss_ = std::numeric_limits<double>::infinity();
  double loss_at_zero_ = 0;
  int trials_ = 0;
  int candidates_ = 0;
  bool is_rising_ = true;
  bool is_done_ = false;
};

class L2sgdSolver final : public Solver {
 public:
  explicit L2sgdSolver(const Problem& problem)
      : problem_(&problem), calibration_(problem), best_(problem.layout.zeros().values) {
    start_descent();
  }

  std::optional<Iteration> advance() override {
    const std::optional<double> loss = descent_->advance();
    if (!loss) return std::nullopt;
    if (!calibration_.is_done()) {
      calibration_.report(*loss);
      start_descent();
      return std::nullopt;
    }
    losses_.push_back(*loss);
    if (*loss <= std::ranges::min(losses_)) descent_->copy_weights(best_);
    const Parameters& given = problem_->parameters;
    is_finished_ =
        has_levelled_off(losses_, given.period.value_or(10), given.delta.value_or(1e-6)) ||
        std::ssize(losses_) == given.max_iterations.value_or(1000);
    return Iteration{*loss};
  }

  void with_weights(const std::function<void(std::span<const float>)>& use) override { use(best_); }

 private:
  void start_descent() {
    descent_.reset();
    descent_ = std::make_unique<Descent>(
        *problem_, calibration_.rate(),
        calibration_.is_done() ? problem_->sequences.size() : calibration_.samples());
  }

  const Problem* problem_;
  RateCalibration calibration_;
  std::unique_ptr<Descent> descent_;
  std::vector<double> losses_;
  Floats best_;  // The weights after the epoch that had the least loss.
};

}  // namespace

std::unique_ptr<Solver> l2sgd_solver(const Problem& problem) {
  return std::make_unique<L2sgdSolver>(problem);
}

}  // namespace trellis::crfsuite
