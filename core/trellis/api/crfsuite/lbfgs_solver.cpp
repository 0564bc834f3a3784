// CRFsuite's `lbfgs`: the minimum of  -sum of log P(labels | items) + c1 |w|_1 + c2 |w|^2.
#include <trellis/api/crfsuite/row_bundles.hpp>
#include <trellis/api/crfsuite/solver.hpp>

#include <algorithm>
#include <utility>

namespace trellis::crfsuite {
namespace {

Lbfgs::Settings lbfgs_settings(const Parameters& given) {
  Lbfgs::Settings settings{.l1 = given.c1.value_or(0), .l2 = given.c2.value_or(1)};
  settings.memory = given.num_memories.value_or(settings.memory);
  if (settings.l1 == 0)
    settings.line_search = given.linesearch.value_or(LineSearch::Kind::more_thuente);
  settings.most_trials = given.max_linesearch.value_or(settings.most_trials);
  settings.period = given.period.value_or(settings.period);
  settings.delta = given.delta.value_or(settings.delta);
  settings.epsilon = given.epsilon.value_or(1e-5);
  return settings;
}

class LbfgsSolver final : public Solver {
 public:
  explicit LbfgsSolver(Problem& problem)
      : problem_(&problem),
        stride_(problem.layout.stride()),
        gradient_(problem.layout.zeros().values),
        bundles_(problem.sequences, gradient_.size() / stride_, stride_),
        weights_(bundles_.uses().size() * stride_),
        sum_(weights_.size()),
        lbfgs_(gradient_, lbfgs_settings(problem.parameters), pool_) {
    const std::size_t many_uses = std::max<std::size_t>(1000, problem.items / 200);
    for (std::size_t row = 0; row < bundles_.uses().size(); ++row) {
      const bool is_transition = std::cmp_less(row, problem.layout.labels());
      if (is_transition || bundles_.uses()[row] >= many_uses) common_rows_.push_back(row);
    }
    common_sums_.resize(common_rows_.size() * stride_);
  }

  std::optional<Iteration> advance() override {
    add_next_sequences();
    if (position_ < problem_->sequences.size()) return std::nullopt;

    finish_gradient();
    const int steps = lbfgs_.last_step().number;
    const Lbfgs::Outcome outcome = lbfgs_.report(std::exchange(loss_, 0), gradient_);
    std::ranges::copy(lbfgs_.trial(), weights_.begin());
    bundles_.sum(weights_.data());
    position_ = 0;

    const Lbfgs::Step& step = lbfgs_.last_step();
    is_finished_ =
        outcome == Lbfgs::Outcome::converged || step.number == problem_->parameters.max_iterations;
    return step.number > steps ? std::optional(Iteration{lbfgs_.value(), step}) : std::nullopt;
  }

  void with_weights(const std::function<void(std::span<const float>)>& use) override {
    use(lbfgs_.point());
  }

 private:
  void add_next_sequences() {
    constexpr std::size_t stretch = 2000;
    const FeatureLayout& layout = problem_->layout;
    for (std::size_t items = 0; items < stretch && position_ < problem_->sequences.size();) {
      const PlacedSequence& sequence = problem_->sequences[position_++];
      if (position_ < problem_->sequences.size()) problem_->sequences[position_].prefetch();
      loss_ += crf_.evaluate(layout, sequence, weights_.data());
      layout.add_gradient(sequence, crf_.gradient, sum_.data());
      items += sequence.labels.size();
    }
    // A common row takes so many terms that one running sum in floats would round the small ones
    // away. So its sum is set aside after each stretch.
    for (std::size_t index = 0; index < common_rows_.size(); ++index) {
      float* row = &sum_[common_rows_[index] * stride_];
      simd::add_scaled(&common_sums_[index * stride_], row, 1, stride_);
      std::fill_n(row, stride_, 0.0F);
    }
  }

  void finish_gradient() {
    for (std::size_t index = 0; index < common_rows_.size(); ++index) {
      std::copy_n(&common_sums_[index * stride_], stride_, &sum_[common_rows_[index] * stride_]);
    }
    bundles_.spread(sum_.data());
    std::copy_n(sum_.begin(), gradient_.size(), gradient_.begin());
    problem_->layout.mask(gradient_.data(), 0, gradient_.size() / stride_);
    std::ranges::fill(sum_, 0.0F);
    std::ranges::fill(common_sums_, 0.0F);
  }

  const Problem* problem_;
  std::size_t stride_;
  ThreadPool pool_{1};
  SequenceLoss crf_{crf_objective({})};
  Floats gradient_;
  RowBundles bundles_;
  Floats weights_;  // The trial, and then the bundles.
  Floats sum_;      // Of the gradient so far, laid out likewise.
  std::vector<std::size_t> common_rows_;
  Floats common_sums_;
  Lbfgs lbfgs_;
  std::size_t position_ = 0;
  double loss_ = 0;
};

}  // namespace

std::unique_ptr<Solver> lbfgs_solver(Problem& problem) {
  return std::make_unique<LbfgsSolver>(problem);
}

}  // namespace trellis::crfsuite
