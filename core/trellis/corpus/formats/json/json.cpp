// JSON: a list of records, or one record after another. Some tools wrap theirs in more, or write
// them as lists; those are unwrapped here, and json_record.cpp reads what is inside.
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/formats/json/json_cutter.hpp>
#include <trellis/corpus/formats/json/json_members.hpp>
#include <trellis/corpus/formats/json/json_record.hpp>
#include <trellis/corpus/formats/json/json_writers.hpp>
#include <trellis/corpus/formats/records/record_reader.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

bool starts_with_string(const Json& value) {
  return value.is_array() && !value.empty() && value.front().is_string();
}

/// Whether it is a sentence as Stanza or NLTK writes one: a list of tokens, and not of records.
bool is_token_list(const Json& list) {
  return !list.empty() && std::ranges::all_of(list, [](const Json& token) {
    if (token.is_array()) return starts_with_string(token) && token.back().is_string();
    return find_member(token, {"text", "word", "token", "form", "orth"}, &Json::is_string) &&
           !find_member(token, span_names(), &Json::is_array) &&
           !find_member(token, {"data"}, &Json::is_object);
  });
}

class JsonReader final : public RecordReader {
 public:
  JsonReader(Input input, const ReadOptions& options)
      : RecordReader(std::move(input), options, Format::json) {}

 private:
  bool parse_more(std::deque<Record>& records) override {
    const std::string_view source = cutter_.next(input_);
    if (source.empty()) return false;
    const Location where = at(input_.line() + 1);
    unwrap(parse_json_record(source, where), true, where, records);
    input_.consume(source.size());
    return true;
  }

  void unwrap(const Json& value, bool may_be_sentence, Location where,
              std::deque<Record>& records) {
    if (value.is_null()) return;
    if (starts_with_string(value) && value.size() == 2 && value[1].is_structured()) {
      Json object = value[1].is_object() ? value[1] : Json{{"entities", value[1]}};
      object["text"] = value[0];
      return add(object, where, records);
    }
    if (value.is_array() && may_be_sentence && is_token_list(value)) {
      return add(Json{{"tokens", value}}, where, records);
    }
    if (value.is_array()) {
      for (const Json& item : value) unwrap(item, true, where, records);
      return;
    }
    const JsonMember inside = find_wrapped(value);
    if (!inside) return add(value, where, records);
    const std::size_t before = records.size();
    unwrap(*inside.value, false, where, records);
    if (inside.key != "paragraphs" && inside.key != "sentences") return;
    for (std::size_t index = before + 1; index < records.size(); ++index) {
      records[index].continues_document = true;
    }
  }

  /// The member that holds the records, if the object is no record itself.
  JsonMember find_wrapped(const Json& object) const {
    if (has_words_or_text(object, options_)) return {};
    const JsonMember inside =
        find_member(object,
                    {"paragraphs", "sentences", "annotations", "examples", "commonexamples",
                     "rasanludata", "documents", "rows", "row", "data"},
                    &Json::is_structured);
    const bool is_task = inside && inside.key == "data" && inside.value->is_object();
    return inside && !inside.value->empty() && !is_task && !object.contains("predictions")
               ? inside
               : JsonMember{};
  }

  void add(const Json& object, Location where, std::deque<Record>& records) {
    Record record = parse_record(object, where, options_);
    if (record.words.empty() && record.annotated.text.empty()) return;
    if (options_.is_for_tagging() && record.words.empty() && !std::exchange(has_advised_, true)) {
      notify(where,
             "each sentence of these records is written apart; to have each record back "
             "whole with its spans, use tag with --text-column " +
                 quote(record.word_key));
    }
    records.push_back(std::move(record));
  }

  JsonCutter cutter_;
  bool has_advised_ = false;
};

/// JSON below a remark or a Markdown fence, which its reader then points out.
Evidence weigh_json(const Sample& sample, const ReadOptions& options) {
  const std::vector<std::string>& lines = sample.lines;
  constexpr std::size_t most_lines = 4;
  for (std::size_t index = 1; index < std::min(lines.size(), most_lines); ++index) {
    const bool opens_list = lines[index] == "[" && index + 1 < lines.size() &&
                            (lines[index + 1].ends_with('{') || lines[index + 1].ends_with('['));
    if (opens_list || (lines[index].starts_with("{\"") && lines[index].ends_with('}'))) {
      return options.needs_labels ? Evidence::signature : Evidence::none;
    }
  }
  return Evidence::none;
}

}  // namespace

const FormatHandler json_format{
    .weigh = weigh_json, .open = open_as<JsonReader>, .write = write_json, .read_as = Format::json};

}  // namespace trellis
