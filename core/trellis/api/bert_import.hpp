#pragma once

#include <trellis/api/card_changes.hpp>
#include <trellis/api/checkpoint/checkpoint_folder.hpp>
#include <trellis/model/model.hpp>

#include <optional>
#include <string>

namespace trellis {

/// Makes a model of a checkpoint of BERT, DistilBERT, RoBERTa or XLM-R. One without a token
/// classifier can only start a training run.
struct BertImport {
  struct Result {
    Model model;
    std::string summary;  ///< Such as "12 layers, 9 labels in the scheme iob2".
  };

  std::optional<Scheme> scheme;  ///< By default, the one that the checkpoint proves to follow.
  TextOptions text;
  CardChanges card;

  void declare(OptionSet& options);
  Result run(const CheckpointFolder& folder, const Notice& notice = {}) const;
};

}  // namespace trellis
