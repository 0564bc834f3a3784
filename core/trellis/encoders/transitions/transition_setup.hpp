#pragma once

#include <trellis/encoders/setup.hpp>
#include <trellis/encoders/transitions/transition_encoder.hpp>

namespace trellis {

class TrainableTransitions final : public Trainable {
 public:
  /// Without `has_ends`, the start and stop weights stay 0.
  TrainableTransitions(int labels, bool has_ends) : table_(labels), has_ends_(has_ends) {}

  std::vector<Parameter> parameters() override { return {{&table_.weights}}; }
  void add_scores(Batch /*batch*/, std::size_t /*item*/, Lattice& lattice) override {
    table_.add_to(lattice);
  }
  void backward(Batch batch, GradientSink& sink, std::size_t first, ThreadPool& pool) override;
  void freeze(float scale, Encoders& frozen) const override;

 private:
  TransitionTable table_;
  bool has_ends_;
  Floats sum_;
};

/// A weight for each pair of neighbouring labels. A chain model has them, unless its template
/// leaves them out. An HMM has its own.
class TransitionSetup final : public EncoderSetup {
 public:
  EncoderLoader loader() const override;
  std::unique_ptr<Trainable> start(const TrainingRequest& request, TrainingData& data,
                                   const Plan& plan) const override;
};

}  // namespace trellis
