#include <trellis/corpus/formats/json/json_record.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/corpus/formats/grid/column_plan.hpp>
#include <trellis/corpus/formats/json/json_members.hpp>
#include <trellis/corpus/formats/json/json_tools.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <limits>

namespace trellis {
namespace {

/// A whole number, though a spreadsheet or a data frame may have made 9.0 or "9" of it.
std::optional<std::size_t> offset_of(const Json* value) {
  if (value == nullptr) return std::nullopt;
  const double number =
      value->is_number() ? value->get<double>()
      : value->is_string()
          ? parse_number(trim_blanks(value->get_ref<const std::string&>())).value_or(-1)
          : -1;
  if (number < 0 || number != std::floor(number)) return std::nullopt;
  return static_cast<std::size_t>(
      std::min<double>(number, std::numeric_limits<std::uint32_t>::max()));
}

class RecordParser {
 public:
  RecordParser(Location where, const ReadOptions& options) : where_(where), options_(options) {
    record_.annotated.line = where.line;
  }

  Record parse(const Json& object) {
    const JsonMember words = find_words(object);
    const JsonMember text = find_text(object);
    if (!words && !text) {
      fail(
          fmt::format("this record has no list of \"tokens\" and no string of \"text\" among {}; "
                      "give each sentence a record, or name the member with --word-column",
                      list_keys(object)));
    }
    record_.review = review_of(object);
    // Prodigy has tokens beside its text, but a model must find the spans with tokens of its own.
    if (words && (read_tokens(object, words, static_cast<bool>(text)) || !text)) {
      record_.review = {.status = record_.review.status};
      check_labelled(object);
    } else {
      record_.words.clear();
      record_.word_key = text.key;
      record_.annotated.text = text.value->get<std::string>();
      if (record_.review.status != Review::Status::refused) read_spans(object);
    }
    if (options_.keeps_rows) record_.members = other_members(object, record_);
    return std::move(record_);
  }

  JsonMember find_words(const Json& object) {
    return find_member(object, keys(options_.word_column, &Layout::word_column, word_names()),
                       &Json::is_array);
  }

  JsonMember find_text(const Json& object) {
    constexpr auto usual = std::to_array<std::string_view>({"text", "data", "content", "sentence"});
    const JsonKeys wanted = keys(options_.word_column, &Layout::word_column, usual);
    if (const JsonMember text = find_member(object, wanted, &Json::is_string)) return text;
    // Label Studio keeps the text under "data", by a name of the project's choosing.
    const JsonMember data = find_member(object, {"data"}, &Json::is_object);
    if (!data) return {};
    if (data.value->size() == 1 && data.value->front().is_string()) {
      return {data.value->begin().key(), &data.value->front()};
    }
    return find_member(*data.value, wanted, &Json::is_string);
  }

 private:
  /// The key that the user chose; or else the model's, and then the usual ones.
  JsonKeys keys(const std::string& chosen, std::string Layout::* remembered,
                std::span<const std::string_view> usual) {
    if (!chosen.empty()) return {spellings_.emplace_back(name_key(chosen))};
    JsonKeys result;
    if (options_.remembered && options_.remembered->format == Format::json) {
      result.emplace_back(spellings_.emplace_back(name_key(*options_.remembered.*remembered)));
    }
    result.insert(result.end(), usual.begin(), usual.end());
    return result;
  }

  /// Reads the words, and says whether they have labels of their own.
  bool read_tokens(const Json& object, const JsonMember& words, bool has_text) {
    JsonKeys usual(label_names().begin(), label_names().end());
    usual.insert(usual.end(), {"upos", "postags", "pos", "chunktags"});
    // For spaCy, "tag" is the part of speech.
    const Json& first = words.value->empty() ? *words.value : words.value->front();
    if (first.contains("orth")) usual.insert(usual.begin(), "ner");
    const JsonKeys wanted = keys(options_.label_column, &Layout::label_column, usual);
    record_.word_key = words.key;
    for (const Json& token : *words.value) {
      const JsonMember word =
          find_member(token, {"text", "word", "token", "form", "orth"}, &Json::is_string);
      if (word && find_member(token, {"id"}, &Json::is_array) && token["id"].size() > 1) {
        continue;  // Stanza's multiword token, which its words follow.
      }
      if (token.is_array() && token.size() > 1 && token.front().is_string()) {
        record_.words.push_back(token.front().get<std::string>());
        add_label("", token.back());
        continue;
      }
      if (!word && !token.is_string()) {
        if (has_text && !record_.is_labelled)
          return false;  // As spaCy's tokens, with offsets alone.
        fail(fmt::format("{} must be a list of strings", quote(words.key)));
      }
      record_.words.push_back((word ? *word.value : token).get<std::string>());
      if (const JsonMember label = find_member(token, wanted, &Json::is_primitive)) {
        add_label(label.key, *label.value);
      }
    }
    const JsonMember labels = find_member(object, wanted, &Json::is_array);
    if (labels && record_.labels.empty() &&
        std::ranges::all_of(*labels.value, &Json::is_primitive) &&
        (!labels.value->empty() || !has_text)) {
      record_.is_labelled = true;
      for (const Json& label : *labels.value) add_label(labels.key, label);
    }
    if (record_.is_labelled && record_.labels.size() != record_.words.size()) {
      fail(fmt::format("this record has {} but {}; give each token one",
                       counted(record_.words.size(), "token"),
                       counted(record_.labels.size(), "label")));
    }
    list_other_labels(first.is_object() ? first : object, usual);
    return record_.is_labelled;
  }

  void list_other_labels(const Json& holder, const JsonKeys& usual) {
    for (const auto& [key, value] : holder.get_ref<const Json::object_t&>()) {
      if (key == record_.label_key || key == record_.word_key) continue;
      if (value.is_array() ? value.size() == record_.words.size() && value.size() > 1
                           : std::ranges::count(usual, name_key(key)) > 0) {
        record_.other_label_keys.push_back(key);
      }
    }
  }

  void add_label(std::string_view key, const Json& label) {
    if (label.is_number_integer() && options_.needs_labels && options_.label_names.empty() &&
        options_.scheme != Scheme::none) {
      fail(asks_for_label_names());
    }
    record_.is_labelled = true;
    record_.label_key = key;
    record_.labels.push_back(label.is_string()
                                 ? std::string(trim_blanks(label.get_ref<const std::string&>()))
                             : label.is_null() ? ""
                                               : label.dump());
  }

  void check_labelled(const Json& object) const {
    if (record_.is_labelled || record_.words.empty()) return;
    if (record_.review.status != Review::Status::done) return;
    if (!options_.needs_labels && options_.label_column.empty()) return;
    fail(
        fmt::format("this record has no labels for its tokens, only {}; name the member that holds "
                    "them with --label-column",
                    list_keys(object)));
  }

  void read_spans(const Json& object) {
    Review& review = record_.review;
    if (review.tool != Review::Tool::other) {
      record_.annotated.likely_unit =
          review.tool == Review::Tool::doccano ? OffsetUnit::utf16 : OffsetUnit::code_points;
    }
    if (is_label_studio_task(object)) return read_task(object);
    JsonMember spans = find_member(
        object, keys(options_.label_column, &Layout::label_column, span_names()), &Json::is_array);
    for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
      const bool holds_spans =
          value.is_array() && !value.empty() && value.front().contains("start") &&
          (value.front().contains("labels") || value.front().contains("taxonomy"));
      if (!holds_spans || &value == spans.value) continue;
      // In JSON-MIN the spans go by a name of the project's choosing.
      if (!spans && options_.label_column.empty()) {
        spans = {key, &value};
      } else {
        record_.other_label_keys.push_back(key);
      }
    }
    if (!spans) return;
    record_.label_key = spans.key;
    record_.is_labelled = true;
    for (const Json& span : *spans.value) {
      if (!has_member(span, "answer", "reject")) add_span(span);
    }
  }

  /// Each of a task's controls is a layer. By default they are read together.
  void read_task(const Json& task) {
    const Json* results = choose_annotation(task, record_.review);
    if (results == nullptr) return;
    record_.is_labelled = true;
    record_.label_key = task.contains("annotations") ? "annotations" : "completions";
    const std::string& layer = options_.label_column;
    const bool has_layer = !layer.empty() && name_key(layer) != record_.label_key;
    for (const Json& result : *results) {
      record_.review.has_relations |= has_member(result, "type", "relation");
      // Relations, choices and notes are results too.
      const JsonMember value = find_member(result, {"value"}, &Json::is_object);
      if (!value || !value.value->contains("start")) continue;
      if (has_layer && !has_member(result, "from_name", layer)) continue;
      if (find_member(*value.value, {"hypertextlabels", "paragraphlabels"}, &Json::is_array)) {
        fail("these spans point into HTML or paragraphs; annotate the text in a <Text> tag");
      }
      const JsonMember types = find_member(*value.value, {"labels", "taxonomy"}, &Json::is_array);
      if (types && !types.value->empty()) add_span(*value.value);
    }
  }

  void add_span(const Json& span) {
    const bool is_triple = span.is_array() && span.size() >= 3;
    const auto part = [&](std::size_t index, const JsonKeys& names) {
      return is_triple ? &span[index] : find_member(span, names, &Json::is_primitive).value;
    };
    const auto begin = offset_of(part(0, {"startchar", "start", "startoffset", "begin"}));
    const auto end = offset_of(part(1, {"endchar", "end", "endoffset"}));
    const Json* type = part(2, {"label", "type", "tag", "entity", "entitygroup"});
    const JsonMember types = find_member(span, {"labels", "taxonomy"}, &Json::is_array);
    if (!begin || !end || (!type && (!types || types.value->empty()))) {
      if (!options_.needs_labels) return;
      fail(
          fmt::format("{} is not a span; write one as [start, end, \"TYPE\"], with whole numbers, "
                      "or name the member that holds spans with --label-column",
                      quote(span.dump())));
    }
    CharacterSpan result{*begin, *end};
    if (const JsonMember text = find_member(span, {"text"}, &Json::is_string)) {
      result.text = text.value->get<std::string>();
    }
    for (const Json& name : type ? Json::array({*type}) : *types.value) {
      // A taxonomy gives the path to a type.
      result.type = type_name(name.is_array() && !name.empty() ? name.back() : name);
      if (result.type.empty()) fail(fmt::format("{} has no type; give it one", quote(span.dump())));
      record_.annotated.spans.push_back(result);
    }
  }

  std::string type_name(const Json& type) const {
    if (type.is_string()) return std::string(trim_blanks(type.get_ref<const std::string&>()));
    const std::vector<std::string>& names = options_.label_names;
    if (type.is_number_unsigned() && type.get<std::uint64_t>() < names.size()) {
      return names[type.get<std::size_t>()];
    }
    fail(fmt::format(
        "the span type {} has no name; list the types in order from 0 with --label-names",
        quote(type.dump())));
  }

  static std::string list_keys(const Json& object) {
    constexpr std::size_t longest = 200;
    if (!object.is_object()) return quote(object.dump());
    std::string list;
    for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
      if (list.size() < longest) list += fmt::format("{}{}", list.empty() ? "" : ", ", quote(key));
    }
    return list.empty() ? "{}" : list;
  }

  [[noreturn]] void fail(const std::string& message) const { throw Error(where_, message); }

  Location where_;
  const ReadOptions& options_;
  std::deque<std::string> spellings_;  ///< What keys() gives views of.
  Record record_;
};

}  // namespace

Record parse_record(const Json& object, Location where, const ReadOptions& options) {
  return RecordParser(where, options).parse(object);
}

bool has_words_or_text(const Json& object, const ReadOptions& options) {
  RecordParser parser({}, options);
  return parser.find_words(object) || parser.find_text(object);
}

}  // namespace trellis
