#include <trellis/corpus/formats/json/row_redaction.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/json/json_members.hpp>

#include <charconv>

namespace trellis {
namespace {

std::string redacted_text(std::string_view text, std::span<const Redaction> parts) {
  std::string result;
  std::size_t done = 0;
  for (const Redaction& part : parts) {
    result += fmt::format("{}[{}]", text.substr(done, part.bytes.begin - done), part.type);
    done = part.bytes.end;
  }
  return result += text.substr(done);
}

std::string quoted_cell(std::string_view cell) {
  std::string quoted = "\"";
  for (const char byte : cell) quoted.append(byte == '"' ? 2 : 1, byte);
  return quoted += '"';
}

/// The length of the string, number or mark of punctuation that starts `json`.
std::size_t json_token_length(std::string_view json) {
  if (json[0] != '"') return std::max<std::size_t>(1, json.find_first_of("{}[]:, \t\r\n"));
  std::size_t end = 1;
  while (json[end] != '"') end += json[end] == '\\' ? 2 : 1;
  return end + 1;
}

/// Moves along a JSON string's source and its text in step.
class EscapedText {
 public:
  explicit EscapedText(std::string_view literal) : literal_(literal) {}

  /// The source from here up to that byte of the text.
  std::string_view pass(std::size_t end) {
    const std::size_t start = source_;
    while (text_ < end) {
      const bool is_escape = literal_[source_] == '\\';
      const bool is_code = is_escape && literal_[source_ + 1] == 'u';
      unsigned code = 0;
      if (is_code) std::from_chars(&literal_[source_ + 2], &literal_[source_ + 6], code, 16);
      const bool is_surrogate = code >= 0xd800 && code < 0xe000;  // Half of four bytes.
      text_ += code < 0x80 ? 1 : code < 0x800 || is_surrogate ? 2 : 3;
      source_ += is_code ? 6 : is_escape ? 2 : 1;
    }
    return literal_.substr(start, source_ - start);
  }
  std::string_view rest() const { return literal_.substr(source_); }

 private:
  std::string_view literal_;
  std::size_t source_ = 1;
  std::size_t text_ = 0;
};

void append_redacted_literal(std::string_view literal, std::span<const Redaction> parts,
                             std::string& out) {
  EscapedText text(literal);
  out += '"';
  for (const Redaction& part : parts) {
    const std::string type = Json(part.type).dump();
    out += fmt::format("{}[{}]", text.pass(part.bytes.begin), type.substr(1, type.size() - 2));
    text.pass(part.bytes.end);
  }
  out += text.rest();
}

}  // namespace

void append_redacted_row(const TextRow& row, char separator, std::size_t column,
                         std::span<const Redaction> parts, std::string& out) {
  std::string_view rest = row.source;
  for (std::size_t index = 0; !parts.empty() && index <= column; ++index) {
    const std::string& cell = row.cells[index];
    const std::string quoted = quoted_cell(cell);
    const bool is_quoted = rest.starts_with(quoted) &&
                           (rest.size() == quoted.size() || rest[quoted.size()] == separator);
    const std::size_t length = (is_quoted ? quoted.size() : cell.size()) + (index < column ? 1 : 0);
    if (index < column) {
      out += rest.substr(0, length);
    } else {
      const std::string text = redacted_text(cell, parts);
      out += is_quoted || text.find(separator) != std::string::npos ? quoted_cell(text) : text;
    }
    rest.remove_prefix(length);
  }
  out += rest;
}

void append_redacted_record(std::string_view record, std::string_view path, std::string_view text,
                            std::span<const Redaction> parts, std::string& out) {
  const auto ends_path = [path](std::string_view literal) {
    const auto key = Json::parse(literal).get<std::string>();
    return path == key || path.ends_with('.' + key);
  };
  std::string_view last;  // The last token that was not white space.
  std::string_view key;
  while (!parts.empty() && !record.empty()) {
    const std::string_view token = record.substr(0, json_token_length(record));
    record.remove_prefix(token.size());
    const bool is_wanted = last == ":" && token.find_first_of("{[ \t\r\n") != 0 && ends_path(key);
    const Json value = is_wanted ? Json::parse(token) : Json();
    if (value.is_string() && value.get_ref<const std::string&>() == text) {
      append_redacted_literal(token, parts, out);
    } else if (is_wanted && value.dump() == text) {
      out += Json(redacted_text(text, parts)).dump();  // A number.
    } else {
      out += token;
    }
    if (token == ":") key = last;
    if (token.find_first_of(" \t\r\n") != 0) last = token;
  }
  out += record;
}

}  // namespace trellis
