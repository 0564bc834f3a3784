// AdaGrad (Duchi, Hazan and Singer 2011) keeps one sum for each row, not for each weight, which
// halves the memory traffic and learns as well:
//
//     squares += |g|^2        row -= rate * g / sqrt(squares)
//
// It and plain descent take each token's term as it comes. Adam (Kingma and Ba 2015) sums a step's
// terms first, and moves only the rows that have any.
//
// Penalties are proximal steps, which make weights exactly 0 under L1. A row pays for the steps
// that it sat out when it is next touched, or at the end of the pass.
//
// The average of the weights over all steps needs no sweep either: it is the last weights, less
// the sum of each change times the share of the average that came before it. A network, whose
// early steps are far from its last, gives the late ones more weight (Shamir and Zhang 2013).
#include <trellis/train/optimizers/online_optimizer.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <utility>

namespace trellis {
namespace {

// Without it a row's first step would be full-sized however small its gradient.
constexpr float initial_squares = 0.1F;
constexpr float adam_mean_decay = 0.9F;
constexpr float adam_square_decay = 0.999F;

// `done` is the share of all steps that have been taken.
float share_of_rate(Schedule schedule, float done) {
  constexpr float rise = 0.1F;
  if (schedule == Schedule::constant) return 1;
  return std::max(0.0F, std::min(done / rise, (1 - done) / (1 - rise)));
}

}  // namespace

OnlineOptimizer::OnlineOptimizer(std::span<const Parameter> parameters, const Plan& plan,
                                 std::size_t steps_per_pass)
    : plan_(plan),
      penalty_share_(1.0F / static_cast<float>(steps_per_pass)),
      all_steps_(static_cast<float>(steps_per_pass) * static_cast<float>(plan.epochs)) {
  set_step(0);
  for (const Parameter& parameter : parameters) {
    const Block& weights = *parameter.weights;
    const std::size_t rows = weights.shape.rows;
    State& state = states_.emplace_back(State{parameter});
    if (plan.optimizer == OptimizerKind::adagrad) state.squares.assign(rows, initial_squares);
    if (has_penalties()) state.settled.resize(rows);
    if (plan.averages) state.weighted_changes = Block(weights.name + ".changes", weights.shape);
    if (plan.optimizer != OptimizerKind::adam) continue;
    state.gradient = Block(weights.name + ".gradient", weights.shape);
    state.mean = Block(weights.name + ".mean", weights.shape);
    state.square = Block(weights.name + ".square", weights.shape);
    state.is_touched.resize(rows);
    state.touched.resize(rows);
  }
}

// What multiplies the row's gradient. Dividing an input by m divides its step by m twice.
float OnlineOptimizer::rate_of(const State& state, std::uint32_t row) const {
  const float magnitude = state.parameter.magnitudes.empty() ? 1 : state.parameter.magnitudes[row];
  const float rate = rate_ / (magnitude * magnitude);
  return state.squares.empty() ? rate : rate / std::sqrt(state.squares[row]);
}

void OnlineOptimizer::charge_penalties(State& state, std::uint32_t row) {
  const std::uint32_t steps = step_ - std::exchange(state.settled[row], step_);
  if (steps == 0) return;
  const float reach = rate_of(state, row) * static_cast<float>(steps) * penalty_share_;
  Block& weights = *state.parameter.weights;
  const auto record = [&](float sign) {
    if (plan_.averages) {
      simd::add_scaled(state.weighted_changes.row(row), weights.row(row), sign * past_,
                       weights.width());
    }
  };
  record(-1);
  simd::shrink(weights.row(row), reach * plan_.l1, 1 / (1 + 2 * reach * plan_.l2), weights.width());
  record(1);
}

// What each row's gradient is multiplied by, once its history has taken in that gradient.
void OnlineOptimizer::find_steps(State& state, std::span<const std::uint32_t> rows,
                                 const float* scales, float square, float* steps) {
  const std::span<const float> magnitudes = state.parameter.magnitudes;
  if (scales == nullptr && magnitudes.empty() && !has_penalties() && !state.squares.empty()) {
    // The default case, in two loops so that the roots are taken a vector at a time.
    float* squares = state.squares.data();
    const float rate = rate_;
    for (std::size_t k = 0; k < rows.size(); ++k) steps[k] = squares[rows[k]] += square;
    for (float& step : std::span(steps, rows.size())) step = -rate / std::sqrt(step);
    return;
  }
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const float scale = scales == nullptr ? 1 : scales[k];
    const float input = magnitudes.empty() ? scale : scale / magnitudes[rows[k]];
    if (has_penalties()) charge_penalties(state, rows[k]);
    if (!state.squares.empty()) state.squares[rows[k]] += input * input * square;
    steps[k] = -scale * rate_of(state, rows[k]);
  }
}

void OnlineOptimizer::add_at_once(State& state, std::span<const std::uint32_t> rows,
                                  const float* scales, const float* gradient) {
  Block& weights = *state.parameter.weights;
  const float square = simd::dot(gradient, gradient, weights.width());
  if (square == 0) return;
  std::array<float, 64> steps;
  for (std::size_t first = 0; first < rows.size(); first += steps.size()) {
    const auto some = rows.subspan(first, std::min(steps.size(), rows.size() - first));
    find_steps(state, some, scales == nullptr ? nullptr : scales + first, square, steps.data());
    simd::add_to_rows(weights.values.data(), weights.width(), some, steps.data(), gradient);
    if (!plan_.averages) continue;
    for (float& step : std::span(steps).first(some.size())) step *= past_;
    simd::add_to_rows(state.weighted_changes.values.data(), weights.width(), some, steps.data(),
                      gradient);
  }
}

void OnlineOptimizer::add(std::size_t parameter, std::span<const std::uint32_t> rows,
                          const float* scales, const float* gradient) {
  State& state = states_[parameter];
  if (plan_.optimizer != OptimizerKind::adam) return add_at_once(state, rows, scales, gradient);
  simd::add_to_rows(state.gradient.values.data(), state.gradient.width(), rows, scales, gradient);
  for (const std::uint32_t row : rows) {
    if (std::exchange(state.is_touched[row], 1) == 0) state.touched[(*state.touched_count)++] = row;
  }
}

// The threads list the rows in any order, so the squares are summed as integers.
float OnlineOptimizer::clipping_factor(ThreadPool& pool) const {
  constexpr float unit = 0x1p-20F;
  constexpr float greatest_square = 1e9F;
  std::atomic<std::uint64_t> units = 0;
  for (const State& state : states_) {
    pool.share(*state.touched_count, [&](std::size_t begin, std::size_t end) {
      std::uint64_t sum = 0;
      for (const std::uint32_t row : std::span(state.touched).subspan(begin, end - begin)) {
        const float* slope = state.gradient.row(row);
        const float square = simd::dot(slope, slope, state.gradient.width());
        sum += static_cast<std::uint64_t>(std::min(greatest_square, square) / unit);
      }
      units += sum;
    });
  }
  const float limit = plan_.clip * static_cast<float>(plan_.batch);
  return limit / std::max(limit, std::sqrt(static_cast<float>(units.load()) * unit));
}

void OnlineOptimizer::apply_adam(State& state, std::span<const std::uint32_t> rows, float factor) {
  Block& weights = *state.parameter.weights;
  const std::span<const float> magnitudes = state.parameter.magnitudes;
  const auto steps = static_cast<float>(step_ + 1);
  const float pace = state.parameter.is_pretrained ? 1 : plan_.new_weight_pace;
  const float rate = pace * rate_ * std::sqrt(1 - std::pow(adam_square_decay, steps)) /
                     (1 - std::pow(adam_mean_decay, steps));
  for (const std::uint32_t row : rows) {
    if (has_penalties()) charge_penalties(state, row);
    float* change = state.gradient.row(row);
    if (factor < 1) simd::scale(change, change, factor, weights.width());
    simd::adam_direction(change, state.mean.row(row), state.square.row(row), adam_mean_decay,
                         adam_square_decay, weights.width());
    const float step = magnitudes.empty() ? -rate : -rate / magnitudes[row];
    simd::add_scaled(weights.row(row), change, step, weights.width());
    if (plan_.averages) {
      simd::add_scaled(state.weighted_changes.row(row), change, step * past_, weights.width());
    }
    std::fill_n(change, weights.width(), 0.0F);
    state.is_touched[row] = 0;
  }
}

void OnlineOptimizer::end_step(ThreadPool& pool) {
  const float factor = plan_.clip > 0 ? clipping_factor(pool) : 1;
  for (State& state : states_) {
    const std::size_t count = state.touched_count->exchange(0);
    if (count == 0) continue;
    pool.share(count, [&](std::size_t begin, std::size_t end) {
      apply_adam(state, std::span(state.touched).subspan(begin, end - begin), factor);
    });
  }
  set_step(step_ + 1);
}

void OnlineOptimizer::set_step(std::uint32_t step) {
  constexpr float unit = 0x1p-14F;  // It keeps the power within a float's range.
  step_ = step;
  rate_ =
      plan_.rate * share_of_rate(plan_.schedule, (static_cast<float>(step) + 0.5F) / all_steps_);
  past_ = static_cast<float>(step);
  for (int power = 0; power < plan_.recency; ++power) past_ *= static_cast<float>(step) * unit;
}

void OnlineOptimizer::end_pass() {
  for (State& state : states_) {
    for (std::uint32_t row = 0; row < state.settled.size(); ++row) charge_penalties(state, row);
  }
}

void OnlineOptimizer::with_final_weights(const std::function<void()>& use) {
  if (!plan_.averages || step_ == 0) return use();
  std::vector<Floats> last;
  for (const State& state : states_) {
    Floats& weights = state.parameter.weights->values;
    last.push_back(weights);
    simd::add_scaled(weights.data(), state.weighted_changes.values.data(), -1 / past_,
                     weights.size());
  }
  use();
  for (std::size_t index = 0; index < states_.size(); ++index) {
    states_[index].parameter.weights->values.swap(last[index]);
  }
}

void OnlineOptimizer::save(ArchiveWriter& archive) const {
  archive.put_integers("step", {&step_, 1});
  for (const State& state : states_) {
    const Block& weights = *state.parameter.weights;
    archive.put_floats(weights.name + ".squares", state.squares);
    archive.put_integers(weights.name + ".settled", state.settled);
    for (const Block* block : {&weights, &state.weighted_changes, &state.mean, &state.square}) {
      if (!block->values.empty()) archive.put_block(*block);
    }
  }
}

void OnlineOptimizer::load(ArchiveReader& archive) {
  set_step(archive.get_integers("step", 1, UINT32_MAX)[0]);
  for (State& state : states_) {
    Block& weights = *state.parameter.weights;
    state.squares = archive.get_floats(weights.name + ".squares", state.squares.size());
    state.settled =
        archive.get_integers(weights.name + ".settled", state.settled.size(), step_ + 1);
    for (Block* block : {&weights, &state.weighted_changes, &state.mean, &state.square}) {
      if (block->values.empty()) continue;
      *block = archive.get_block(block->name, block->shape);
      if (block->is_quantized()) throw Error("its weights are not floats");
    }
  }
}

}  // namespace trellis
