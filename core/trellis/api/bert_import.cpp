#include <trellis/api/bert_import.hpp>

#include <trellis/api/checkpoint/checkpoint_json.hpp>
#include <trellis/api/checkpoint/checkpoint_labels.hpp>
#include <trellis/api/checkpoint/checkpoint_network.hpp>
#include <trellis/api/checkpoint/checkpoint_vocabulary.hpp>
#include <trellis/base/format.hpp>
#include <trellis/encoders/transformer/bert_encoder.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

std::vector<std::string> read_label_names(const CheckpointJson& config, std::size_t count) {
  std::vector<std::string> names;
  names.reserve(count);
  for (std::size_t label = 0; label < count; ++label) {
    names.push_back(config.find<std::string>(fmt::format("id2label/{}", label))
                        .value_or(fmt::format("LABEL_{}", label)));
  }
  return names;
}

// The Hub's cache keeps OWNER/NAME in models--OWNER--NAME/snapshots/HASH.
std::string checkpoint_name(std::string_view folder) {
  constexpr std::string_view cached = "models--";
  if (const std::size_t at = folder.rfind(cached); at != std::string_view::npos) {
    std::string name(folder.substr(at + cached.size()));
    name.resize(std::min(name.size(), name.find_first_of("/\\")));
    if (const std::size_t gap = name.find("--"); gap != std::string::npos)
      name.replace(gap, 2, "/");
    return name;
  }
  folder = folder.substr(0, folder.find_last_not_of("/\\") + 1);
  return std::string(folder.substr(folder.find_last_of("/\\") + 1));
}

}  // namespace

void BertImport::declare(OptionSet& options) {
  options.choice("scheme", scheme, scheme_names,
                 "How its labels spell spans, if not as recognised");
  options.choice("tokenizer", text.tokenizer, tokenizer_names,
                 "How it is to cut raw text into words");
  options.choice("sentences", text.sentences, sentence_rule_names,
                 "How it is to cut raw text into sentences");
  card.declare(options);
}

// The cheap checks come first, so that nobody fetches or converts weights that are then refused.
BertImport::Result BertImport::run(const CheckpointFolder& folder, const Notice& notice) const {
  const CheckpointJson config(folder, "config.json");
  if (!config.exists()) {
    throw Error("there is no config.json; give the folder of a Hugging Face model");
  }
  const CheckpointNetwork checkpoint(config);
  Subwords vocabulary =
      read_checkpoint_vocabulary(folder, config, checkpoint.shape().pieces, notice);
  Transformer network = checkpoint.read(folder);
  const TransformerShape shape = network.shape;

  Model model{.kind = "local", .labels = LabelSet(), .text = text, .catalog = &full_catalog()};
  std::vector<std::string> names;
  if (shape.labels > 0) {
    names = read_label_names(config, shape.labels);
    model.labels = checkpoint_labels(names, scheme);
  } else {
    model.kind = "pretrained";
    model.labels.add("O");  // A model file needs a label.
  }
  const auto encoder = std::make_shared<BertEncoder>(std::move(vocabulary), std::move(network));
  model.encoders.push_back(encoder);
  if (!scheme && model.labels.scheme() == Scheme::iob2 &&
      opens_spans_with_inside(model, encoder->vocabulary().pieces())) {
    model.labels = checkpoint_labels(names, Scheme::iob1);
  }
  model.card.set("pretrained", checkpoint_name(folder.path));
  card.apply(model.card);

  std::string summary = fmt::format(
      "{}, {}", counted(shape.layers, "layer"),
      shape.labels > 0 ? counted(shape.labels, "label")
                       : "no labels yet: give it to `trellis train --encoder bert --init`");
  if (model.has_spans())
    summary += fmt::format(" in the scheme {}", scheme_names[model.labels.scheme()]);
  return {std::move(model), std::move(summary)};
}

}  // namespace trellis
