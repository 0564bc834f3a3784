#pragma once

#include <trellis/api/card_changes.hpp>
#include <trellis/model/model.hpp>

#include <optional>
#include <string>

namespace trellis {

/// The contents of the files in a Hugging Face folder. They need not be trusted.
struct BertFiles {
  std::string folder;            ///< Its path. The model's card gets only the last name in it.
  std::string config;            ///< config.json
  std::string weights;           ///< model.safetensors
  std::string vocabulary;        ///< vocab.txt; may be empty if there is a tokenizer.json
  std::string tokenizer;         ///< tokenizer.json; may be empty
  std::string tokenizer_config;  ///< tokenizer_config.json; may be empty
  std::string added_tokens;      ///< added_tokens.json; may be empty
};

/// Makes a model of a BERT checkpoint. One without a token classifier can only start a training
/// run.
struct BertImport {
  struct Result {
    Model model;
    std::string summary;  ///< Such as "12 layers, 9 labels in the scheme iob2".
  };

  std::optional<Scheme> scheme;  ///< By default, the one that the checkpoint proves to follow.
  TextOptions text;
  CardChanges card;

  void declare(OptionSet& options);
  Result run(const BertFiles& files, const Notice& notice = {}) const;
};

}  // namespace trellis
