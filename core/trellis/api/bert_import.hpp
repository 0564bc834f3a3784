#pragma once

#include <trellis/model/model.hpp>

#include <optional>
#include <string>

namespace trellis {

/// The contents of the files in a Hugging Face folder. They need not be trusted.
struct BertFiles {
  std::string config;            ///< config.json
  std::string weights;           ///< model.safetensors
  std::string vocabulary;        ///< vocab.txt; may be empty if there is a tokenizer.json
  std::string tokenizer;         ///< tokenizer.json; may be empty
  std::string tokenizer_config;  ///< tokenizer_config.json; may be empty
};

/// A BERT checkpoint as a model. One without a token classifier can only start a training run.
/// Without a `scheme`, the labels' names decide it, and B- and I- are taken for IOB2.
Model import_bert(const BertFiles& files, std::optional<Scheme> scheme = std::nullopt);

}  // namespace trellis
