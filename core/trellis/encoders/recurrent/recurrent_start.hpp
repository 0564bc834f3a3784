#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/encoders/recurrent/trainable_recurrent.hpp>
#include <trellis/features/template.hpp>
#include <trellis/train/plan.hpp>

#include <memory>

namespace trellis {

/// A recurrent encoder for `corpus`, which must outlive it: a new one, or that of options.init. If
/// the model also has sparse `features`, the network gets an embedding of each other column that
/// they read.
std::unique_ptr<TrainableRecurrent> start_recurrent(const Corpus& corpus, const LabelSet& labels,
                                                    const TrainOptions& options, const Plan& plan,
                                                    const Template* features);

}  // namespace trellis
