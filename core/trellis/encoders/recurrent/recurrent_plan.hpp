#pragma once

#include <trellis/encoders/recurrent/recurrent_network.hpp>
#include <trellis/train/plan.hpp>

#include <cstddef>
#include <string>

namespace trellis {

/// A recurrent encoder's options, with every default filled in. Each size is a multiple of
/// simd::lanes, and an input of size 0 is left out.
struct RecurrentPlan {
  explicit RecurrentPlan(const TrainOptions& options);

  RecurrentNetwork::Shape shape;  ///< Without its labels.
  std::size_t word_size = 0;      ///< Word vectors have a size of their own instead.
  std::size_t shape_size = 0;
  std::size_t piece_size = 0;
  float word_dropout = 0;
};

bool is_recurrent(EncoderKind kind);

/// Throws if the options of recurrent encoders make no sense, or are given for another.
void check_recurrent_options(const TrainOptions& options);

Plan recurrent_defaults(const TrainOptions& options, DataSummary data);

/// The command-line options that give the same network, each after a space.
std::string describe_recurrent(const TrainOptions& options);

}  // namespace trellis
