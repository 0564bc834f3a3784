#pragma once

#include <trellis/api/checkpoint/checkpoint_folder.hpp>
#include <trellis/encoders/transformer/checkpoint_tensors.hpp>
#include <trellis/encoders/transformer/transformer.hpp>

#include <string>

namespace trellis {

class CheckpointJson;
struct CheckpointFamily;

/// Reads a checkpoint of any family as the one network that they all are.
class CheckpointNetwork {
 public:
  /// `config` is config.json, and must outlive this. Throws if it describes some other network.
  explicit CheckpointNetwork(const CheckpointJson& config);

  /// Without the labels, which only the weights can tell.
  const TransformerShape& shape() const { return shape_; }
  /// It has a classifier if the checkpoint has one for tokens.
  Transformer read(const CheckpointFolder& folder) const;

 private:
  Block read_block(const CheckpointTensors& tensors, const std::string& name,
                   Block::Shape shape) const;

  const CheckpointJson* config_;
  const CheckpointFamily* family_;
  std::size_t first_position_ = 0;  // The row of the embedding for a window's first piece.
  TransformerShape shape_;
};

}  // namespace trellis
