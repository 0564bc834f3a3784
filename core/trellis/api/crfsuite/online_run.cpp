#include <trellis/api/crfsuite/online_run.hpp>

#include <algorithm>

namespace trellis::crfsuite {

OnlineRun::OnlineRun(const Problem& problem, const Plan& plan, std::size_t count)
    : problem_(&problem),
      count_(count),
      weights_(problem.layout.zeros()),
      // Only our own optimizer slows the rows whose values are large.
      parameter_{&weights_, plan.optimizer == OptimizerKind::adagrad ? problem.layout.magnitudes()
                                                                     : std::span<const float>()},
      loop_({&parameter_, 1}, count, plan, 1) {}

std::optional<double> OnlineRun::advance(const Learn& learn) {
  const auto run = [&](std::span<const std::size_t> batch, Occasion /*occasion*/,
                       GradientSink& sink) {
    double loss = 0;
    for (const std::uint64_t index : batch) {
      loss += learn(problem_->sequences[index * problem_->sequences.size() / count_], sink);
    }
    return loss;
  };
  const std::optional<double> loss = loop_.advance(epochs_, pool_, run);
  if (loss) ++epochs_;
  return loss;
}

void OnlineRun::with_final_weights(const std::function<void(std::span<const float>)>& use) {
  loop_.optimizer().with_final_weights([&] { use(weights_.values); });
}

SequenceGradient::SequenceGradient(const FeatureLayout& layout)
    : layout_(&layout), sum_(layout.zeros().values), is_listed_(sum_.size() / layout.stride()) {}

void SequenceGradient::collect(const PlacedSequence& sequence, const Lattice& gradient) {
  const auto stride = static_cast<std::uint32_t>(layout_->stride());
  layout_->add_gradient(sequence, gradient, sum_.data());
  rows_.clear();
  const auto list = [this](std::uint32_t row) {
    if (!is_listed_[row]) rows_.push_back(row);
    is_listed_[row] = true;
  };
  for (int label = 0; label < layout_->labels(); ++label) list(label);
  for (int item = 0; item < gradient.tokens(); ++item) {
    if (simd::dot(gradient.node(item), gradient.node(item), stride) == 0) continue;
    std::ranges::for_each(sequence.rows.ids_of(item), list);
  }
  for (const auto [node, weight] : sequence.singles) {
    if (gradient.node(0)[node] != 0) list(weight / stride);
  }

  values_.resize(rows_.size() * stride);
  for (float* value = values_.data(); const std::uint32_t row : rows_) {
    float* sum = &sum_[std::size_t{row} * stride];
    std::copy_n(sum, stride, value);
    std::fill_n(sum, stride, 0.0F);
    layout_->mask(value, row, 1);
    is_listed_[row] = false;
    value += stride;
  }
}

void SequenceGradient::give(GradientSink& sink, float scale) const {
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    sink.add(0, {&rows_[index], 1}, &scale, &values_[index * layout_->stride()]);
  }
}

}  // namespace trellis::crfsuite
