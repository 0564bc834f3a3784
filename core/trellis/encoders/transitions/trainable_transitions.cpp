#include <trellis/encoders/transitions/trainable_transitions.hpp>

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

std::shared_ptr<const Encoder> TrainableTransitions::freeze(float scale) const {
  TransitionTable table = table_;
  table.weights.scale(scale);
  return std::make_shared<TransitionEncoder>(std::move(table));
}

}  // namespace trellis
