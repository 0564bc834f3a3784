#pragma once

#include <trellis/api/checkpoint/checkpoint_folder.hpp>
#include <trellis/corpus/reader.hpp>
#include <trellis/neural/subwords/subwords.hpp>

namespace trellis {

class CheckpointJson;

/// The checkpoint's tokenizer, which its files choose whatever its family. Throws if it has a step
/// that Trellis lacks. `config` is config.json, and `count` the number of embeddings.
Subwords read_checkpoint_vocabulary(const CheckpointFolder& folder, const CheckpointJson& config,
                                    std::size_t count, const Notice& notice);

}  // namespace trellis
