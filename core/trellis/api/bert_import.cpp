#include <trellis/api/bert_import.hpp>

#include <trellis/api/checkpoint_labels.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/encoders/transformer/bert_encoder.hpp>
#include <trellis/encoders/transformer/checkpoint_tensors.hpp>
#include <trellis/storage/json.hpp>
#include <trellis/text/fold.hpp>
#include <trellis/text/text_table.hpp>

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

  /// `path` is a JSON pointer, without its first slash; empty for the whole file.
  template <typename Value>
  std::optional<Value> find(const std::string& path) const {
    const nlohmann::json::json_pointer pointer(path.empty() ? "" : "/" + path);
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

// The words that add_tokens() gave the tokenizer, by their numbers. Older folders list them in
// added_tokens.json, and newer ones in tokenizer.json. Markers such as [E1] are no words.
std::map<std::size_t, std::string> read_added_words(const BertFiles& files,
                                                    const FolderJson& tokenizer) {
  using Numbers = std::map<std::string, std::size_t>;
  Numbers numbers =
      FolderJson("added_tokens.json", files.added_tokens).find<Numbers>("").value_or(Numbers());
  for (std::size_t index = 0;; ++index) {
    const auto word = tokenizer.find<std::string>(fmt::format("added_tokens/{}/content", index));
    if (!word) break;
    numbers[*word] = tokenizer.size(fmt::format("added_tokens/{}/id", index));
  }
  std::map<std::size_t, std::string> words;
  for (const auto& [word, number] : numbers) {
    if (!word.starts_with('[') && !word.starts_with('<')) words[number] = word;
  }
  return words;
}

// Each added word becomes a piece that begins a word. `count` is the number of embeddings.
WordPiece with_added_words(const StringList& pieces, WordPiece::Options options,
                           const std::map<std::size_t, std::string>& words, std::size_t count,
                           const Notice& notice) {
  StringList all;
  const std::size_t end = words.empty() ? 0 : std::min(count - 1, words.rbegin()->first) + 1;
  for (std::size_t number = 0; number < std::max(pieces.size(), end); ++number) {
    std::string piece(number < pieces.size() ? pieces[number] : "");
    if (const auto word = words.find(number); word != words.end() && piece.empty()) {
      if (options.lower_case) append_lower(word->second, piece);
      if (!options.lower_case) piece = word->second;
    }
    all.push_back(piece);
  }
  WordPiece vocabulary(std::move(all), options);
  for (const auto& [number, word] : words) {
    std::vector<std::uint32_t> cut;
    vocabulary.append(word, cut);
    if (cut.size() == 1 || !notice) continue;
    notice(
        fmt::format("added tokens that hold punctuation or a space, such as {}, will be cut into "
                    "ordinary pieces, where transformers keeps them whole",
                    quote(word)));
    break;
  }
  return vocabulary;
}

bool has_capital_pieces(const StringList& pieces) {
  for (std::size_t number = 0; number < pieces.size(); ++number) {
    if (starts_with_capital(pieces[number])) return true;
  }
  return false;
}

// As transformers 5 does. Its BertTokenizer reads tokenizer_config.json alone, and lowers the case
// unless that file forbids it. Its generic tokenizer reads tokenizer.json alone.
WordPiece read_word_piece(const BertFiles& files, const FolderJson& model_config, std::size_t count,
                          const Notice& notice) {
  const FolderJson config("tokenizer_config.json", files.tokenizer_config);
  const FolderJson tokenizer("tokenizer.json", files.tokenizer);
  const std::string kind =
      config.find<std::string>("tokenizer_class")
          .value_or(model_config.find<std::string>("tokenizer_class").value_or(""));
  if (kind == "BertJapaneseTokenizer") {
    throw Error(fmt::format("its tokenizer is {}, and Trellis has only BERT's own", kind));
  }
  tokenizer.expect("model/type", "WordPiece");
  tokenizer.expect("model/continuing_subword_prefix", "##");
  tokenizer.expect("model/unk_token", "[UNK]");
  const bool is_generic = !files.tokenizer.empty() &&
                          (kind == "PreTrainedTokenizerFast" || kind == "TokenizersBackend");
  if (is_generic) tokenizer.expect("normalizer/type", "BertNormalizer");
  const StringList pieces = files.vocabulary.empty() || is_generic
                                ? pieces_of_json(tokenizer, count)
                                : pieces_of_lines(files.vocabulary);
  const auto option = [&](const std::string& in_config, const std::string& in_normalizer) {
    return is_generic ? tokenizer.find<bool>("normalizer/" + in_normalizer)
                      : config.find<bool>(in_config);
  };
  const std::optional<bool> stated = option("do_lower_case", "lowercase");
  const bool lower_case = stated.value_or(!is_generic);
  if (notice && !stated && lower_case && has_capital_pieces(pieces)) {
    notice(
        "the vocabulary has capitals, but text will be put in lower case, as transformers does "
        "with this folder; for a cased model, put {\"do_lower_case\": false} in "
        "tokenizer_config.json");
  }
  const WordPiece::Options options{
      .lower_case = lower_case,
      .strip_accents = option("strip_accents", "strip_accents").value_or(lower_case),
      .split_ideographs =
          option("tokenize_chinese_chars", "handle_chinese_chars").value_or(!is_generic)};
  return with_added_words(pieces, options, read_added_words(files, tokenizer), count, notice);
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

std::vector<std::string> read_label_names(const FolderJson& config, std::size_t count) {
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
  return names;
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

BertImport::Result BertImport::run(const BertFiles& files, const Notice& notice) const {
  const FolderJson config("config.json", files.config);
  TransformerShape shape = read_transformer_shape(config);
  shape.check();
  WordPiece vocabulary = read_word_piece(files, config, shape.pieces, notice);
  const CheckpointTensors tensors(files.weights);

  Model model{.kind = "local", .labels = LabelSet(), .text = text, .catalog = &full_catalog()};
  std::vector<std::string> names;
  if (classifies_tokens(config, tensors)) {
    shape.labels = tensors.rows_of("classifier.weight");
    names = read_label_names(config, shape.labels);
    model.labels = checkpoint_labels(names, scheme);
  } else {
    model.kind = "pretrained";
    model.labels.add("O");  // A model file needs a label.
  }
  Transformer network(shape, [&](const std::string& name, Block::Shape block_shape) {
    return read_transformer_block(tensors, name, block_shape);
  });
  const auto encoder = std::make_shared<BertEncoder>(std::move(vocabulary), std::move(network));
  model.encoders.push_back(encoder);
  if (!scheme && model.labels.scheme() == Scheme::iob2 &&
      opens_spans_with_inside(model, encoder->word_piece().pieces())) {
    model.labels = checkpoint_labels(names, Scheme::iob1);
  }
  model.card.set("pretrained", checkpoint_name(files.folder));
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
