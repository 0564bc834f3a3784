#include "inputs.hpp"

#include <trellis/base/format.hpp>

namespace trellis::wasm {
namespace {

void require_one_each(std::size_t count, std::size_t tokens, std::string_view what) {
  if (count == tokens) return;
  throw Error(fmt::format("{} has {} entries for {} words", what, count, tokens));
}

void read_attributes(const val& features, Attributes& attributes) {
  if (features.isArray()) {
    for (const auto& name : read_as<std::vector<std::string>>(features, "a token's features")) {
      attributes.add(name, 1);
    }
  } else {
    for (const auto& [name, value] : Fields(features, "a token's features").entries()) {
      attributes.add(name, static_cast<float>(read_as<double>(value, quote(name))));
    }
  }
  attributes.end_token();
}

}  // namespace

Sentence sentence_of(const val& tokens) {
  Sentence sentence;
  if (tokens.isArray()) {
    read(tokens, "the words", sentence.words());
  } else {
    if (tokens.isString()) throw Error("the words must be an array; tag() takes a text");
    const Fields fields(tokens, "the tokens");
    sentence.words() = fields.required<StringList>("words");
    for (StringList& column : fields.value_or("columns", std::vector<StringList>())) {
      require_one_each(column.size(), sentence.size(), "a column");
      sentence.columns.push_back(std::move(column));
    }
    if (std::vector<val> features; fields.get("features", features)) {
      require_one_each(features.size(), sentence.size(), "features");
      for (const val& token : features) read_attributes(token, sentence.attributes);
    }
    if (fields.get("labels", sentence.labels)) {
      require_one_each(sentence.labels.size(), sentence.size(), "labels");
    }
  }
  for (std::size_t token = 0, begin = 0; token < sentence.size(); ++token) {
    const std::size_t end = begin + length_in(OffsetUnit::utf16, sentence.words()[token]);
    sentence.offsets.push_back({begin, end});
    begin = end + 1;
  }
  return sentence;
}

TagCall::TagCall(const Model& model, const val& given, bool takes_rules)
    : decoding{.catalog = model.catalog}, text(model.text) {
  const Fields fields(given, "the options");
  if (!fields.find("patterns").isUndefined()) {
    throw Error("give --patterns to loadTagger() or withPatterns()");
  }
  read_options(fields, decoding, {"tokenizer", "sentences"});
  fields.get("tokenizer", tokenizer_names, text.tokenizer);
  fields.get("sentences", sentence_rule_names, text.sentences);
  if (!takes_rules && !decoding.rules.empty()) {
    throw Error("this call takes no rules; use tagWithRules()");
  }
}

ScoreOptions score_options_of(const Fields& given, const LabelSet& labels,
                              std::initializer_list<std::string_view> others) {
  Decoding decoding;
  OptionSet options;
  options.some_of(decoding, {"constraints", "pin"});
  fill_options(given, options, others);
  return decoding.resolve(labels).scoring;
}

TextSentences::TextSentences(const val& text, TextOptions options) : text_(read_text(text)) {
  segment(text_, options, segmentation_);
}

std::size_t TextSentences::offset_of(std::size_t byte) {
  if (byte > ascii_end_) {
    const std::string_view passed(text_.data() + passed_bytes_, byte - passed_bytes_);
    passed_units_ += length_in(OffsetUnit::utf16, passed);
    passed_bytes_ = ascii_end_ = byte;
    while (ascii_end_ < text_.size() && (text_[ascii_end_] & 0x80) == 0) ++ascii_end_;
  }
  return passed_units_ + (byte - passed_bytes_);
}

bool TextSentences::read(Sentence& sentence) {
  if (next_sentence_ == segmentation_.sentence_ends.size()) return false;
  sentence.clear();
  const std::size_t end = segmentation_.sentence_ends[next_sentence_++];
  const std::span tokens(&segmentation_.tokens[next_token_], end - next_token_);
  next_token_ = end;
  for (const auto [first, last] : tokens) {
    sentence.words().push_back({text_.data() + first, last - first}, text_.size() - last);
  }
  sentence.offsets.resize(tokens.size());
  for (std::size_t token = 0; const auto [first, last] : tokens) {
    const std::size_t shift = passed_bytes_ - passed_units_;
    sentence.offsets[token++] = last <= ascii_end_ ? Range{first - shift, last - shift}
                                                   : Range{offset_of(first), offset_of(last)};
  }
  return true;
}

}  // namespace trellis::wasm
