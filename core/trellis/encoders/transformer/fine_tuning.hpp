#pragma once

#include <trellis/train/plan.hpp>

// What --encoder bert asks of the other options, and what it changes in their defaults.
namespace trellis {

void check_fine_tuning_options(const TrainOptions& options);

Plan fine_tuning_defaults(const TrainOptions& options, std::size_t tokens);

}  // namespace trellis
