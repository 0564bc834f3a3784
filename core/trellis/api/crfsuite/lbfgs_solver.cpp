// CRFsuite's `lbfgs`: the minimum of  -sum of log P(labels | items) + c1 |w|_1 + c2 |w|^2.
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
  explicit LbfgsSolver(const Problem& problem)
      : problem_(&problem),
        gradient_(problem.layout.zeros().values),
        lbfgs_(gradient_, lbfgs_settings(problem.parameters), pool_) {
    constexpr std::size_t common_attributes = 128;
    const std::size_t rows = problem.layout.labels() + common_attributes;
    common_sum_.resize(std::min(gradient_.size(), rows * problem.layout.stride()));
  }

  std::optional<Iteration> advance() override {
    add_next_sequences();
    if (position_ < problem_->sequences.size()) return std::nullopt;

    std::ranges::copy(common_sum_, gradient_.begin());
    problem_->layout.mask(gradient_.data(), 0, gradient_.size() / problem_->layout.stride());
    const int steps = lbfgs_.last_step().number;
    const Lbfgs::Outcome outcome = lbfgs_.report(std::exchange(loss_, 0), gradient_);
    position_ = 0;
    std::ranges::fill(gradient_, 0.0F);
    std::ranges::fill(common_sum_, 0.0F);

    const Lbfgs::Step& step = lbfgs_.last_step();
    is_finished_ =
        outcome == Lbfgs::Outcome::converged || step.number == problem_->parameters.max_iterations;
    return step.number > steps ? std::optional(Iteration{lbfgs_.value(), step}) : std::nullopt;
  }

  void with_weights(const std::function<void(std::span<const float>)>& use) override {
    use(lbfgs_.point());
  }

 private:
  // The first rows take a term from nearly every item. One running sum in floats would round the
  // small terms away, so theirs are summed a stretch at a time.
  void add_next_sequences() {
    constexpr std::size_t stretch = 1000;
    const FeatureLayout& layout = problem_->layout;
    for (std::size_t items = 0; items < stretch && position_ < problem_->sequences.size();) {
      const PlacedSequence& sequence = problem_->sequences[position_++];

      if (position_ < problem_->sequences.size()) problem_->sequences[position_].prefetch();
      loss_ += crf_.evaluate(layout, sequence, lbfgs_.trial().data());
      layout.add_gradient(sequence, crf_.gradient, gradient_.data());
      items += sequence.labels.size();
    }
    simd::add_scaled(common_sum_.data(), gradient_.data(), 1, common_sum_.size());
    std::fill_n(gradient_.data(), common_sum_.size(), 0.0F);
  }

  const Problem* problem_;
  ThreadPool pool_{1};
  SequenceLoss crf_{crf_objective({})};
  Floats gradient_;
  Floats common_sum_;
  Lbfgs lbfgs_;
  std::size_t position_ = 0;
  double loss_ = 0;
};

}  // namespace

std::unique_ptr<Solver> lbfgs_solver(const Problem& problem) {
  return std::make_unique<LbfgsSolver>(problem);
}

}  // namespace trellis::crfsuite
