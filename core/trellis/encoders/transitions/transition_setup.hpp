#pragma once

#include <trellis/encoders/going_on.hpp>
#include <trellis/encoders/setup.hpp>
#include <trellis/encoders/transitions/transition_encoder.hpp>

#include <cmath>

namespace trellis {

class TrainableTransitions final : public Trainable {
 public:
  /// Without `has_ends`, the start and stop weights stay 0.
  TrainableTransitions(int labels, bool has_ends) : table_(labels), has_ends_(has_ends) {}

  /// What it learns is then added to `start`, so that a penalty pulls towards that and not to 0.
  void start_from(TransitionTable start) { start_ = std::move(start); }

  std::vector<Parameter> parameters() override { return {{&table_.weights, inertia_}}; }
  /// Transitions affect all text, so a correction should hardly touch those from the old labels.
  void correct_only(int old_labels, Caution caution) {
    constexpr float of_old_label = 30;  // Its transitions touch every sentence.
    inertia_.assign(table_.weights.shape.rows, std::pow(of_old_label, caution.of_new_labels));
    std::fill_n(inertia_.begin(), old_labels, of_old_label);
  }
  void add_scores(Batch /*batch*/, std::size_t /*item*/, Lattice& lattice) override {
    if (start_) start_->add_to(lattice);
    table_.add_to(lattice);
  }
  void backward(Batch batch, GradientSink& sink, std::size_t first, ThreadPool& pool) override;
  void freeze(Encoders& frozen) const override;

 private:
  std::optional<TransitionTable> start_;
  TransitionTable table_;
  bool has_ends_;
  std::vector<float> inertia_;
  Floats sum_;
};

/// A weight for each pair of neighbouring labels. A chain model has them, unless its template
/// leaves them out. An HMM has its own.
class TransitionSetup final : public EncoderSetup {
 public:
  EncoderLoader loader() const override;
  std::unique_ptr<Trainable> start(const TrainingRequest& request, const TrainingData& data,
                                   const Plan& plan) const override;
};

}  // namespace trellis
