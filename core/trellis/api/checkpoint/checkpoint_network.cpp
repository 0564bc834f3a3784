// DistilBERT (Sanh et al. 2019), RoBERTa (Liu et al. 2019) and XLM-R (Conneau et al. 2020) compute
// what BERT does. They differ in what they call their sizes and tensors, and in which embeddings a
// position gets, and all of that is settled here.
#include <trellis/api/checkpoint/checkpoint_network.hpp>

#include <trellis/api/checkpoint/checkpoint_json.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>
#include <span>
#include <utility>

namespace trellis {

struct CheckpointFamily {
  using Renaming = std::pair<std::string_view, std::string_view>;

  std::string_view model_type;
  std::string_view prefix;  // Of its tensors' names.
  // Parts of BERT's names for sizes and tensors, each with what this family has in its place.
  std::span<const Renaming> renamings;
  bool has_segments = true;
  bool counts_from_padding = false;  // Whether positions start after the number of <pad>.

  std::string own_name(std::string name) const {
    for (const auto& [usual, own] : renamings) {
      const std::size_t at = name.find(usual);
      if (at != std::string::npos) name.replace(at, usual.size(), own);
    }
    return name;
  }
};

namespace {

constexpr auto distilbert_renamings = std::to_array<CheckpointFamily::Renaming>({
    {"hidden_size", "dim"},
    {"intermediate_size", "hidden_dim"},
    {"num_attention_heads", "n_heads"},
    {"num_hidden_layers", "n_layers"},
    {"hidden_act", "activation"},
    {"encoder.layer", "transformer.layer"},
    {"self.query", "q_lin"},
    {"self.key", "k_lin"},
    {"self.value", "v_lin"},
    {"attention.output.dense", "attention.out_lin"},
    {"attention.output.LayerNorm", "sa_layer_norm"},
    {"intermediate.dense", "ffn.lin1"},
    {"output.dense", "ffn.lin2"},
    {"output.LayerNorm", "output_layer_norm"},
});

constexpr auto checkpoint_families = std::to_array<CheckpointFamily>({
    {.model_type = "bert", .prefix = "bert."},
    {.model_type = "distilbert",
     .prefix = "distilbert.",
     .renamings = distilbert_renamings,
     .has_segments = false},
    {.model_type = "roberta", .prefix = "roberta.", .counts_from_padding = true},
    {.model_type = "xlm-roberta", .prefix = "roberta.", .counts_from_padding = true},
});

const CheckpointFamily& family_of(const CheckpointJson& config) {
  const std::string type = config.find<std::string>("model_type").value_or("bert");
  std::string known;
  for (const CheckpointFamily& family : checkpoint_families) {
    if (family.model_type == type) return family;
    known.append(known.empty() ? "" : ", ").append(family.model_type);
  }
  throw Error(fmt::format("config.json has the model_type {}, and Trellis reads only these: {}",
                          quote(type), known));
}

// The shards that an index names. It must not lead out of its folder.
std::set<std::string> shard_names(const CheckpointJson& index) {
  std::set<std::string> names;
  for (const auto& [tensor, name] : index.get<std::map<std::string, std::string>>("weight_map")) {
    const auto is_odd = [](unsigned char byte) {
      return byte < ' ' || byte == '/' || byte == '\\';
    };
    if (std::ranges::any_of(name, is_odd)) {
      throw Error(
          fmt::format("{} names {}, which is not a file beside it", index.file(), quote(name)));
    }
    names.insert(name);
  }
  return names;
}

// `files` receives the bytes that the tensors point into.
void read_weight_files(const CheckpointFolder& folder, std::deque<std::string>& files,
                       CheckpointTensors& tensors) {
  const auto add = [&](const std::string& name) {
    std::optional<std::string> bytes = folder.read(name);
    if (!bytes) return false;
    tensors.add_file(name, files.emplace_back(*std::move(bytes)));
    return true;
  };
  if (add("model.safetensors")) return;
  const CheckpointJson index(folder, "model.safetensors.index.json");
  if (!index.exists()) {
    throw Error(
        "there is no model.safetensors; if the weights are in pytorch_model.bin, save them anew "
        "with transformers' save_pretrained()");
  }
  for (const std::string& name : shard_names(index)) {
    if (!add(name)) throw Error(fmt::format("the shard {} is missing; download it", quote(name)));
  }
}

}  // namespace

CheckpointNetwork::CheckpointNetwork(const CheckpointJson& config)
    : config_(&config), family_(&family_of(config)) {
  config.expect(family_->own_name("hidden_act"), "gelu");
  config.expect("position_embedding_type", "absolute");
  if (config.find<bool>("is_decoder").value_or(false)) {
    throw Error("config.json describes a decoder, and Trellis reads only encoders");
  }
  const auto size = [&](const std::string& name) { return config.size(family_->own_name(name)); };
  shape_ = {.pieces = size("vocab_size"),
            .positions = size("max_position_embeddings"),
            .width = size("hidden_size"),
            .inner_width = size("intermediate_size"),
            .heads = size("num_attention_heads"),
            .layers = size("num_hidden_layers"),
            .epsilon = static_cast<float>(
                std::clamp(config.find<double>("layer_norm_eps").value_or(1e-12), -1.0, 1.0))};
  if (family_->counts_from_padding) {
    const std::uint64_t padding = config.find<std::uint32_t>("pad_token_id").value_or(1);
    first_position_ = std::min<std::uint64_t>(padding + 1, shape_.positions);
  }
  shape_.positions = std::min(shape_.positions - first_position_, limits::transformer_positions);
  shape_.check();
}

// `name` is one of Transformer's.
Block CheckpointNetwork::read_block(const CheckpointTensors& tensors, const std::string& name,
                                    Block::Shape shape) const {
  const std::string usual = name.substr(std::string_view("bert.").size());
  if (const std::size_t end = usual.find(".self."); end != std::string::npos) {
    const auto part = [&](std::string_view role) {
      return family_->own_name(
          fmt::format("{}.self.{}{}", usual.substr(0, end), role, usual.substr(usual.rfind('.'))));
    };
    return tensors.joined(name, shape, {part("query"), part("key"), part("value")});
  }
  if (usual != "embeddings.position_embeddings.weight") {
    return tensors.joined(name, shape, {family_->own_name(usual)});
  }
  Block positions = tensors.some_rows(name, shape, usual, first_position_);
  if (!family_->has_segments) return positions;
  const Block segment =
      tensors.some_rows(name, {1, shape.columns}, "embeddings.token_type_embeddings.weight", 0);
  for (std::size_t row = 0; row < shape.rows; ++row) {
    simd::add_scaled(positions.row(row), segment.row(0), 1, positions.width());
  }
  return positions;
}

Transformer CheckpointNetwork::read(const CheckpointFolder& folder) const {
  std::deque<std::string> files;
  CheckpointTensors tensors(family_->prefix);
  read_weight_files(folder, files, tensors);
  TransformerShape shape = shape_;
  // A classifier of whole sentences has the same tensors, and is of no use here.
  const auto architecture = config_->find<std::string>("architectures/0");
  if (tensors.has("classifier.weight") &&
      (!architecture || architecture->ends_with("TokenClassification"))) {
    shape.labels = tensors.rows_of("classifier.weight");
    if (shape.labels == 0 || shape.labels > limits::labels) {
      throw Error(fmt::format("its classifier has {} labels, and must have from 1 to {}",
                              shape.labels, limits::labels));
    }
  }
  return {shape, [&](const std::string& name, Block::Shape block_shape) {
            return read_block(tensors, name, block_shape);
          }};
}

}  // namespace trellis
