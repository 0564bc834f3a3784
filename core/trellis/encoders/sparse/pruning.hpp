#pragma once

#include <trellis/encoders/encoder.hpp>
#include <trellis/features/feature_table.hpp>

namespace trellis {

/// The table without the weights that matter least, with short keys, int8 weights and no names.
/// Real-valued features, whose sizes differ, get a scale for each row.
FeatureTable prune_table(const FeatureTable& table, const Pruning& pruning, bool is_real_valued);

}  // namespace trellis
