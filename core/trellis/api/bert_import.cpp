#include <trellis/api/bert_import.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/encoders/transformer/bert_encoder.hpp>
#include <trellis/encoders/transformer/checkpoint_tensors.hpp>
#include <trellis/storage/json.hpp>
#include <trellis/text/fold.hpp>

#include <utf8.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace trellis {
namespace {

// A JSON file of the folder. An entry that is null counts as absent.
class FolderJson {
 public:
  FolderJson(std::string_view file, std::string_view text) : file_(file) {
    try {
      if (text.size() > limits::tokenizer_bytes) throw Error("it is too large");
      json_ = parse_shallow_json(text.empty() ? "{}" : text);
    } catch (const std::exception&) {
      throw Error(fmt::format("{} is not valid JSON of a moderate size; download it again", file));
    }
  }

  /// `path` is a JSON pointer, without its first slash.
  template <typename Value>
  std::optional<Value> find(const std::string& path) const {
    const nlohmann::json::json_pointer pointer("/" + path);
    if (!json_.contains(pointer) || json_[pointer].is_null()) return std::nullopt;
    try {
      if (!std::same_as<Value, std::uint32_t> || is_count(json_[pointer])) {
        return json_[pointer].template get<Value>();
      }
    } catch (const nlohmann::json::exception&) {  // NOLINT(bugprone-empty-catch): reported below.
    }
    throw Error(fmt::format("{} has the wrong kind of value for {}", file_, path));
  }

  std::uint32_t size(const std::string& path) const {
    if (const auto value = find<std::uint32_t>(path)) return *value;
    throw Error(fmt::format("{} does not give {}", file_, path));
  }

  void expect(const std::string& path, const std::string& only) const {
    if (const std::string value = find<std::string>(path).value_or(only); value != only) {
      throw Error(fmt::format("{} has the {} {}, and Trellis reads only {}", file_, path,
                              quote(value), quote(only)));
    }
  }

 private:
  static bool is_count(const nlohmann::json& value) {
    return value.is_number_unsigned() && value <= UINT32_MAX;
  }

  std::string_view file_;
  nlohmann::json json_;
};

// As BERT's tokenizers read it: blanks that end a line are no part of its piece, and a piece that
// is listed twice has the later number.
StringList pieces_of_lines(std::string_view text) {
  if (!utf8::is_valid(text)) throw Error("vocab.txt is not UTF-8");
  if (utf8::starts_with_bom(text)) text.remove_prefix(3);
  std::vector<std::string_view> lines;
  std::unordered_map<std::string_view, std::size_t> numbers;
  while (!text.empty()) {
    if (lines.size() == limits::word_pieces) {
      throw Error(fmt::format("vocab.txt is past the limit of {} pieces", limits::word_pieces));
    }
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    numbers[line] = lines.size();
    lines.push_back(line);
  }
  StringList pieces;
  for (const std::string_view line : lines)
    pieces.push_back(numbers[line] == pieces.size() ? line : "");
  return pieces;
}

StringList pieces_of_json(const FolderJson& tokenizer, std::size_t count) {
  const auto numbers = tokenizer.find<std::map<std::string, std::size_t>>("model/vocab");
  if (!numbers) throw Error("there is no vocabulary, in vocab.txt or in tokenizer.json");
  std::vector<std::string_view> in_order(count);
  for (const auto& [piece, number] : *numbers) {
    if (number >= count) {
      throw Error(fmt::format("the piece {} of tokenizer.json has no embedding", quote(piece)));
    }
    in_order[number] = piece;
  }
  StringList pieces;
  for (const std::string_view piece : in_order) pieces.push_back(piece);
  return pieces;
}

// If no file says, a vocabulary is cased when it has capitals outside [CLS] and the like.
bool has_capital_pieces(const StringList& pieces) {
  for (std::size_t number = 0; number < pieces.size(); ++number) {
    if (starts_with_capital(pieces[number])) return true;
  }
  return false;
}

WordPiece read_word_piece(const BertFiles& files, std::size_t count) {
  const FolderJson config("tokenizer_config.json", files.tokenizer_config);
  const FolderJson tokenizer("tokenizer.json", files.tokenizer);
  const std::string kind = config.find<std::string>("tokenizer_class").value_or("");
  if (kind == "BertJapaneseTokenizer") {
    throw Error(fmt::format("its tokenizer is {}, and Trellis has only BERT's own", kind));
  }
  tokenizer.expect("model/type", "WordPiece");
  tokenizer.expect("model/continuing_subword_prefix", "##");
  tokenizer.expect("model/unk_token", "[UNK]");
  StringList pieces = files.vocabulary.empty() ? pieces_of_json(tokenizer, count)
                                               : pieces_of_lines(files.vocabulary);
  const auto option = [&](const std::string& in_config, const std::string& in_normalizer,
                          bool otherwise) {
    return config.find<bool>(in_config).value_or(
        tokenizer.find<bool>("normalizer/" + in_normalizer).value_or(otherwise));
  };
  const bool lower_case = option("do_lower_case", "lowercase", !has_capital_pieces(pieces));
  return {std::move(pieces),
          {.lower_case = lower_case,
           .strip_accents = option("strip_accents", "strip_accents", lower_case),
           .split_ideographs = option("tokenize_chinese_chars", "handle_chinese_chars", true)}};
}

TransformerShape read_transformer_shape(const FolderJson& config) {
  config.expect("model_type", "bert");
  config.expect("hidden_act", "gelu");
  config.expect("position_embedding_type", "absolute");
  if (config.find<bool>("is_decoder").value_or(false)) {
    throw Error("config.json describes a decoder, and Trellis reads only encoders");
  }
  return {.pieces = config.size("vocab_size"),
          .positions = std::min<std::size_t>(config.size("max_position_embeddings"),
                                             limits::transformer_positions),
          .width = config.size("hidden_size"),
          .inner_width = config.size("intermediate_size"),
          .heads = config.size("num_attention_heads"),
          .layers = config.size("num_hidden_layers"),
          .epsilon = static_cast<float>(
              std::clamp(config.find<double>("layer_norm_eps").value_or(1e-12), -1.0, 1.0))};
}

// A classifier of whole sentences has the same tensors, and is of no use here.
bool classifies_tokens(const FolderJson& config, const CheckpointTensors& tensors) {
  const auto architecture = config.find<std::string>("architectures/0");
  return tensors.has("classifier.weight") &&
         (!architecture || architecture->ends_with("TokenClassification"));
}

Scheme scheme_of_names(const std::vector<std::string>& names) {
  std::string prefixes;
  for (const std::string& name : names) {
    const auto parts = split_label(name);
    if (!parts) return Scheme::none;
    prefixes += parts->prefix;
  }
  const auto has_any = [&](std::string_view some) {
    return prefixes.find_first_of(some) != std::string::npos;
  };
  if (has_any("LU")) return Scheme::bilou;
  if (has_any("ES")) return Scheme::iobes;
  if (has_any("B")) return Scheme::iob2;
  return has_any("I") ? Scheme::io : Scheme::none;
}

LabelSet read_classifier_labels(const FolderJson& config, std::size_t count,
                                std::optional<Scheme> scheme) {
  if (count == 0 || count > limits::labels) {
    throw Error(fmt::format("its classifier has {} labels, and must have from 1 to {}", count,
                            limits::labels));
  }
  std::vector<std::string> names;
  names.reserve(count);
  for (std::size_t label = 0; label < count; ++label) {
    names.push_back(config.find<std::string>(fmt::format("id2label/{}", label))
                        .value_or(fmt::format("LABEL_{}", label)));
  }
  LabelSet labels(scheme.value_or(scheme_of_names(names)));
  for (const std::string& name : names) {
    if (labels.find(name) != LabelSet::missing) {
      throw Error(fmt::format("config.json has the label {} twice", quote(name)));
    }
    labels.add(name);
  }
  return labels;
}

// `name` is one of Transformer's.
Block read_transformer_block(const CheckpointTensors& tensors, const std::string& name,
                             Block::Shape shape) {
  const std::string own = name.substr(std::string_view("bert.").size());
  if (const std::size_t end = own.find(".self."); end != std::string::npos) {
    const auto part = [&](std::string_view role) {
      return fmt::format("{}.self.{}{}", own.substr(0, end), role, own.substr(own.rfind('.')));
    };
    return tensors.joined(name, shape, {part("query"), part("key"), part("value")});
  }
  if (own != "embeddings.position_embeddings.weight") return tensors.joined(name, shape, {own});
  Block positions = tensors.first_rows(name, shape, own);
  const Block segment =
      tensors.first_rows(name, {1, shape.columns}, "embeddings.token_type_embeddings.weight");
  for (std::size_t row = 0; row < shape.rows; ++row) {
    simd::add_scaled(positions.row(row), segment.row(0), 1, positions.width());
  }
  return positions;
}

}  // namespace

Model import_bert(const BertFiles& files, std::optional<Scheme> scheme) {
  const FolderJson config("config.json", files.config);
  TransformerShape shape = read_transformer_shape(config);
  shape.check();
  WordPiece vocabulary = read_word_piece(files, shape.pieces);
  const CheckpointTensors tensors(files.weights);

  Model model{.kind = "local", .labels = LabelSet(), .catalog = &full_catalog()};
  if (classifies_tokens(config, tensors)) {
    shape.labels = tensors.rows_of("classifier.weight");
    model.labels = read_classifier_labels(config, shape.labels, scheme);
  } else {
    model.kind = "pretrained";
    model.labels.add("O");  // A model file needs a label.
  }
  Transformer network(shape, [&](const std::string& name, Block::Shape block_shape) {
    return read_transformer_block(tensors, name, block_shape);
  });
  model.encoders.push_back(
      std::make_shared<BertEncoder>(std::move(vocabulary), std::move(network)));
  return model;
}

}  // namespace trellis
