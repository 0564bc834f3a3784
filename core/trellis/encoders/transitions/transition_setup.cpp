#include <trellis/encoders/transitions/transition_setup.hpp>

#include <trellis/features/feature_set.hpp>

namespace trellis {

void TrainableTransitions::backward(Batch batch, GradientSink& sink, std::size_t first,
                                    ThreadPool& /*pool*/) {
  const std::size_t width = table_.weights.width();
  sum_.assign(table_.weights.values.size(), 0.0F);
  for (const BatchItem& item : batch) {
    const Lattice& gradient = item.gradient;
    for (int token = 1; token <= gradient.pair_count(); ++token) {
      simd::add_scaled(sum_.data(), gradient.pair(token), 1, gradient.matrix_size());
    }
    simd::add_scaled(&sum_[table_.start_row() * width], gradient.start(), 1, width);
    simd::add_scaled(&sum_[table_.stop_row() * width], gradient.stop(), 1, width);
  }
  sink.add_dense(first, 0, has_ends_ ? table_.weights.shape.rows : table_.start_row(), sum_.data(),
                 width);
}

void TrainableTransitions::freeze(Encoders& frozen) const {
  TransitionTable table = table_;
  Floats& weights = table.weights.values;
  if (start_) simd::add_scaled(weights.data(), start_->weights.row(0), 1, weights.size());
  frozen.push_back(std::make_shared<TransitionEncoder>(std::move(table)));
}

EncoderLoader TransitionSetup::loader() const {
  return {TransitionEncoder::name, TransitionEncoder::load};
}

std::unique_ptr<Trainable> TransitionSetup::start(const TrainingRequest& request,
                                                  const TrainingData& data,
                                                  const Plan& /*plan*/) const {
  if (!request.objective.is_chain || request.objective.is_generative()) return nullptr;
  const auto old = request.keeps_labels ? request.init->find<TransitionEncoder>() : nullptr;
  if (!old && data.features && !data.features->written.has_transitions) return nullptr;
  auto transitions = std::make_unique<TrainableTransitions>(data.labels->size(), false);
  if (old) {
    const Block& weights = old->table().weights;
    transitions->start_from(TransitionTable(
        data.from_init.rows(data.from_init.columns(weights), weights.shape.columns)));
  }
  if (request.is_correction) {
    transitions->correct_only(request.init->labels.size(), Caution(*data.corpus));
  }
  return transitions;
}

}  // namespace trellis
