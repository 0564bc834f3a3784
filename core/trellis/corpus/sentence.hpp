#pragma once

#include <trellis/base/string_list.hpp>
#include <trellis/corpus/format.hpp>
#include <trellis/text/tokenizer.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// Named, real-valued features that come with the tokens: from a CRFsuite item file, or a program.
struct Attributes {
  StringList names;
  std::vector<float> values;        ///< One for each name.
  std::vector<std::uint32_t> ends;  ///< For each token, the index past its last attribute.

  bool empty() const { return ends.empty(); }
  Range of(std::size_t token) const { return {token == 0 ? 0 : ends[token - 1], ends[token]}; }
  void add(std::string_view name, float value) {
    names.push_back(name);
    values.push_back(value);
  }
  void end_token() { ends.push_back(static_cast<std::uint32_t>(values.size())); }
  void clear() {
    names.clear();
    values.clear();
    ends.clear();
  }
};

/// What a writer needs, beside the tokens' own rows, to give a sentence back as its file had it.
struct Source {
  enum class Kind : std::uint8_t { comment, header, document_start, other };
  /// A line that is not a token.
  struct Aside {
    Kind kind = Kind::other;
    std::size_t token = 0;  ///< The token that it stands before.
  };

  Format format = Format::text;
  char separator = '\t';
  std::vector<Aside> asides;
  StringList aside_lines;  ///< One for each aside.

  // For a sentence of a record, such as a JSON object.
  std::string members;  ///< The record's id and metadata, as JSON members with a comma after each.
  std::string before;   ///< The white space between it and the sentence before, or the start.
  std::string after;    ///< For the last sentence, the white space that ends the text.
  bool continues_text = false;  ///< Whether it was cut from the same text as the sentence before.
  /// For raw text: whether `before` holds all that lies between it and the sentence before.
  bool has_spacing = false;

  void clear() {
    asides.clear();
    aside_lines.clear();
    members.clear();
    before.clear();
    after.clear();
    continues_text = has_spacing = false;
  }
};

/// A sequence to be labelled. Readers refill one in place, and so allocate nothing for each token.
/// Each list has an entry for every token, or is empty where the input has no such thing.
struct Sentence {
  /// Column 0 holds the words (empty strings, if the input has only attributes). The other input
  /// columns follow in their order. The label is never among them.
  std::vector<StringList> columns = std::vector<StringList>(1);
  StringList labels;  ///< Gold labels, as written.
  Attributes attributes;
  std::vector<Range> offsets;  ///< In the raw text, for a sentence that came from one.
  StringList gaps;             ///< The white space between each token and the one before.
  Source source;
  StringList rows;                 ///< The source rows, for writing back.
  std::vector<std::size_t> lines;  ///< Each token's line in its file, from 1.
  float weight = 1;                ///< How much the sentence counts in training.
  bool starts_document = false;
  bool starts_record = false;  ///< Whether it is the first sentence of a record, as of JSON.

  std::size_t size() const { return columns[0].size(); }
  const StringList& words() const { return columns[0]; }
  StringList& words() { return columns[0]; }
  std::size_t line_of(std::size_t token) const { return token < lines.size() ? lines[token] : 0; }

  /// Removes the tokens, and keeps the memory and the number of columns.
  void clear() {
    for (StringList& column : columns) column.clear();
    labels.clear();
    attributes.clear();
    offsets.clear();
    gaps.clear();
    source.clear();
    rows.clear();
    lines.clear();
    weight = 1;
    starts_document = starts_record = false;
  }
};

}  // namespace trellis
