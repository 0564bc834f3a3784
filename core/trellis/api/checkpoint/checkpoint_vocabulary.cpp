#include <trellis/api/checkpoint/checkpoint_vocabulary.hpp>

#include <trellis/api/checkpoint/checkpoint_json.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/neural/subwords/special_pieces.hpp>
#include <trellis/text/fold.hpp>

#include <utf8.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

namespace trellis {
namespace {

using PieceNumbers = std::map<std::string, std::size_t, std::less<>>;

struct TokenizerFiles {
  const CheckpointFolder* folder;
  CheckpointJson config;
  CheckpointJson tokenizer;
  std::string kind;   // Its class in transformers, if a file names one.
  std::size_t count;  // Of embeddings.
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

StringList pieces_in_order(const PieceNumbers& numbers, std::size_t count) {
  std::vector<std::string_view> in_order(count);
  for (const auto& [piece, number] : numbers) {
    if (number >= count) throw Error(fmt::format("the piece {} has no embedding", quote(piece)));
    in_order[number] = piece;
  }
  StringList pieces;
  for (const std::string_view piece : in_order) pieces.push_back(piece);
  return pieces;
}

bool has_capital_pieces(const StringList& pieces) {
  for (std::size_t number = 0; number < pieces.size(); ++number) {
    if (starts_with_capital(pieces[number])) return true;
  }
  return false;
}

// As transformers 5 does. Its BertTokenizer reads tokenizer_config.json alone, and lowers the case
// unless that file forbids it. Its generic tokenizer reads tokenizer.json alone.
WordPiece read_word_piece(const TokenizerFiles& files, const Notice& notice) {
  const CheckpointJson& tokenizer = files.tokenizer;
  tokenizer.expect("model/continuing_subword_prefix", "##");
  tokenizer.expect("model/unk_token", "[UNK]");
  const bool is_generic = tokenizer.exists() && (files.kind == "PreTrainedTokenizerFast" ||
                                                 files.kind == "TokenizersBackend");
  if (is_generic) tokenizer.expect("normalizer/type", "BertNormalizer");
  const std::string lines = is_generic ? "" : files.folder->read("vocab.txt").value_or("");
  if (lines.empty() && !tokenizer.has("model/vocab")) {
    throw Error(
        "there is no vocabulary in tokenizer.json, vocab.txt or merges.txt; if it is in another "
        "file, write tokenizer.json with transformers' "
        "AutoTokenizer.from_pretrained(DIR).save_pretrained(DIR)");
  }
  StringList pieces = lines.empty()
                          ? pieces_in_order(tokenizer.get<PieceNumbers>("model/vocab"), files.count)
                          : pieces_of_lines(lines);
  const auto option = [&](const std::string& in_config, const std::string& in_normalizer) {
    return is_generic ? tokenizer.find<bool>("normalizer/" + in_normalizer)
                      : files.config.find<bool>(in_config);
  };
  const std::optional<bool> stated = option("do_lower_case", "lowercase");
  const bool lower_case = stated.value_or(!is_generic);
  if (notice && !stated && lower_case && has_capital_pieces(pieces)) {
    notice(
        "the vocabulary has capitals, but text will be put in lower case, as transformers does "
        "with this folder; for a cased model, put {\"do_lower_case\": false} in "
        "tokenizer_config.json");
  }
  return {std::move(pieces),
          {.lower_case = lower_case,
           .strip_accents = option("strip_accents", "strip_accents").value_or(lower_case),
           .split_ideographs =
               option("tokenize_chinese_chars", "handle_chinese_chars").value_or(!is_generic)}};
}

// The paths of the steps of a normalizer or a pre-tokenizer, which is one step or a sequence.
std::vector<std::string> steps_of(const CheckpointJson& tokenizer, const std::string& part,
                                  std::string_view list) {
  if (!tokenizer.has(part)) return {};
  if (tokenizer.find<std::string>(part + "/type") != "Sequence") return {part};
  std::vector<std::string> steps;
  while (tokenizer.has(fmt::format("{}/{}/{}", part, list, steps.size()))) {
    steps.push_back(fmt::format("{}/{}/{}", part, list, steps.size()));
  }
  return steps;
}

[[noreturn]] void refuse_tokenizer_step(const CheckpointJson& tokenizer, const std::string& step,
                                        std::string_view algorithm) {
  throw Error(fmt::format("tokenizer.json has the {} {}, which Trellis cannot use with {}",
                          step.substr(0, step.find('/')),
                          quote(tokenizer.get<std::string>(step + "/type")), algorithm));
}

using PiecePair = std::pair<std::string, std::string>;

PiecePair pair_on_line(std::string_view line) {
  const std::size_t space = line.find(' ');
  if (space == std::string_view::npos) {
    throw Error(fmt::format("the merge {} is not two pieces", quote(line)));
  }
  return {std::string(line.substr(0, space)), std::string(line.substr(space + 1))};
}

BytePairs numbered_byte_pairs(const PieceNumbers& numbers, const std::vector<PiecePair>& pairs,
                              std::size_t count) {
  StringList pieces = pieces_in_order(numbers, count);
  const auto number_of = [&](const std::string& piece) {
    const auto found = numbers.find(piece);
    if (found != numbers.end()) return static_cast<std::uint32_t>(found->second);
    throw Error(
        fmt::format("a merge needs the piece {}, which the vocabulary lacks", quote(piece)));
  };
  std::vector<BytePairs::Merge> merges;
  merges.reserve(pairs.size());
  for (const auto& [left, right] : pairs) {
    merges.push_back({number_of(left), number_of(right), number_of(left + right)});
  }
  return {std::move(pieces), std::move(merges)};
}

BytePairs read_byte_pairs(const TokenizerFiles& files) {
  const CheckpointJson& tokenizer = files.tokenizer;
  for (const std::string& step : steps_of(tokenizer, "normalizer", "normalizers")) {
    refuse_tokenizer_step(tokenizer, step, "BPE");
  }
  const auto steps = steps_of(tokenizer, "pre_tokenizer", "pretokenizers");
  if (steps.empty()) throw Error("tokenizer.json has BPE over characters, and not over bytes");
  for (const std::string& step : steps) {
    tokenizer.expect(step + "/type", "ByteLevel");
    tokenizer.expect(step + "/use_regex", true);
  }
  tokenizer.expect("model/continuing_subword_prefix", "");
  tokenizer.expect("model/end_of_word_suffix", "");
  tokenizer.expect("model/ignore_merges", false);
  std::vector<PiecePair> pairs;
  if (tokenizer.has_list("model/merges/0")) {
    pairs = tokenizer.get<std::vector<PiecePair>>("model/merges");
  } else {
    for (const std::string& line : tokenizer.get<std::vector<std::string>>("model/merges")) {
      pairs.push_back(pair_on_line(line));
    }
  }
  return numbered_byte_pairs(tokenizer.get<PieceNumbers>("model/vocab"), pairs, files.count);
}

// Older folders have vocab.json and merges.txt in place of tokenizer.json.
BytePairs read_older_byte_pairs(const TokenizerFiles& files, std::string_view merges) {
  const CheckpointJson vocabulary(*files.folder, "vocab.json");
  if (!vocabulary.exists()) throw Error("there is merges.txt, but no vocab.json; download it too");
  if (merges.size() > limits::tokenizer_bytes) throw Error("merges.txt is too large");
  std::vector<PiecePair> pairs;
  for_each_text_line(merges, "merges.txt", [&](std::string_view line, Location /*where*/) {
    if (!line.starts_with("#version")) pairs.push_back(pair_on_line(line));
  });
  return numbered_byte_pairs(vocabulary.get<PieceNumbers>(""), pairs, files.count);
}

std::string bytes_of_base64(std::string_view text) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::uint32_t bits = 0;
  int held = 0;
  for (const char digit : text.substr(0, text.find('='))) {
    const std::size_t value = digits.find(digit);
    if (value == std::string_view::npos) throw Error("its precompiled_charsmap is not base64");
    bits = bits << 6 | static_cast<std::uint32_t>(value);
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes += static_cast<char>(bits >> held);
  }
  return bytes;
}

CharacterMap read_unigram_normalizer(const CheckpointJson& tokenizer) {
  std::string precompiled;
  for (const std::string& step : steps_of(tokenizer, "normalizer", "normalizers")) {
    const auto type = tokenizer.get<std::string>(step + "/type");
    // Words are split at spaces in any case, so the steps that tidy spaces change nothing.
    const bool tidies_spaces =
        type == "Strip" ||
        (type == "Replace" && tokenizer.find<std::string>(step + "/pattern/Regex") == " {2,}");
    if (tidies_spaces) continue;
    if (type != "Precompiled" || !precompiled.empty()) {
      refuse_tokenizer_step(tokenizer, step, "Unigram");
    }
    precompiled =
        bytes_of_base64(tokenizer.find<std::string>(step + "/precompiled_charsmap").value_or(""));
  }
  return precompiled.empty() ? CharacterMap() : CharacterMap::unpack(precompiled);
}

Unigram read_unigram(const CheckpointJson& tokenizer) {
  bool marks_words = false;
  for (const std::string& step : steps_of(tokenizer, "pre_tokenizer", "pretokenizers")) {
    const auto type = tokenizer.get<std::string>(step + "/type");
    if (type == "WhitespaceSplit") continue;
    if (type != "Metaspace") refuse_tokenizer_step(tokenizer, step, "Unigram");
    tokenizer.expect(step + "/replacement", Unigram::word_mark);
    tokenizer.expect(step + "/add_prefix_space", true);
    tokenizer.expect(step + "/prepend_scheme", "always");
    marks_words = true;
  }
  if (!marks_words) throw Error("tokenizer.json has Unigram without the pre_tokenizer Metaspace");
  tokenizer.expect("model/byte_fallback", false);
  StringList pieces;
  std::vector<float> scores;
  for (const auto& [piece, score] :
       tokenizer.get<std::vector<std::pair<std::string, double>>>("model/vocab")) {
    constexpr double greatest_score = 1e30;
    pieces.push_back(piece);
    scores.push_back(static_cast<float>(std::clamp(score, -greatest_score, greatest_score)));
  }
  return {std::move(pieces), std::move(scores), read_unigram_normalizer(tokenizer)};
}

Subwords::Algorithm read_subword_algorithm(const TokenizerFiles& files, const Notice& notice) {
  const CheckpointJson& tokenizer = files.tokenizer;
  if (!tokenizer.exists()) {
    if (const auto merges = files.folder->read("merges.txt")) {
      return read_older_byte_pairs(files, *merges);
    }
  }
  // Older files do not name the algorithm.
  const char* likely = tokenizer.has_list("model/vocab") ? "Unigram" : "WordPiece";
  const std::string type = tokenizer.find<std::string>("model/type")
                               .value_or(tokenizer.has("model/merges") ? "BPE" : likely);
  if (type == "WordPiece") return read_word_piece(files, notice);
  if (type == "BPE") return read_byte_pairs(files);
  if (type == "Unigram") return read_unigram(tokenizer);
  throw Error(
      fmt::format("tokenizer.json has the model {}, and Trellis reads WordPiece, BPE and Unigram",
                  quote(type)));
}

// What add_tokens() gave the tokenizer. The oldest folders list them in added_tokens.json, and
// newer ones, with their options, in tokenizer.json and tokenizer_config.json.
std::vector<AddedToken> read_added_tokens(const TokenizerFiles& files) {
  std::map<std::size_t, AddedToken> tokens;
  const CheckpointJson oldest(*files.folder, "added_tokens.json");
  for (const auto& [text, number] : oldest.find<PieceNumbers>("").value_or(PieceNumbers())) {
    tokens[number] = {.text = text};
  }
  const auto token_at = [](const CheckpointJson& file, const std::string& path) {
    const bool is_special = file.find<bool>(path + "/special").value_or(false);
    return AddedToken{.text = file.get<std::string>(path + "/content"),
                      .is_normalized = file.find<bool>(path + "/normalized").value_or(!is_special),
                      .is_whole_word = file.find<bool>(path + "/single_word").value_or(false)};
  };
  for (std::size_t index = 0;; ++index) {
    const std::string path = fmt::format("added_tokens/{}", index);
    if (!files.tokenizer.has(path)) break;
    tokens[files.tokenizer.size(path + "/id")] = token_at(files.tokenizer, path);
  }
  if (files.config.has("added_tokens_decoder")) {
    for (std::size_t number = 0; number < files.count; ++number) {
      const std::string path = fmt::format("added_tokens_decoder/{}", number);
      if (files.config.has(path)) tokens[number] = token_at(files.config, path);
    }
  }
  std::vector<AddedToken> usable;
  for (auto& [number, token] : tokens) {
    // One that was never given an embedding is left to be cut into ordinary pieces.
    if (number >= files.count || is_special_piece(token.text)) continue;
    token.number = static_cast<std::uint32_t>(number);
    usable.push_back(std::move(token));
  }
  return usable;
}

}  // namespace

Subwords read_checkpoint_vocabulary(const CheckpointFolder& folder, const CheckpointJson& config,
                                    std::size_t count, const Notice& notice) {
  TokenizerFiles files{.folder = &folder,
                       .config = {folder, "tokenizer_config.json"},
                       .tokenizer = {folder, "tokenizer.json"},
                       .count = count};
  files.kind = files.config.find<std::string>("tokenizer_class")
                   .value_or(config.find<std::string>("tokenizer_class").value_or(""));
  // These have the usual files, but cut words by rules of their own.
  for (const char* own : {"BertJapaneseTokenizer", "BertweetTokenizer", "PhobertTokenizer"}) {
    if (files.kind == own)
      throw Error(fmt::format("its tokenizer is {}, which Trellis lacks", own));
  }
  return Subwords(read_subword_algorithm(files, notice), read_added_tokens(files));
}

}  // namespace trellis
