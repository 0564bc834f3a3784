#include <trellis/corpus/formats/json/json_record.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/grid/column_plan.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <limits>

namespace trellis {
namespace {

class RecordParser {
 public:
  using Json = nlohmann::json;
  using Keys = std::vector<std::string_view>;

  RecordParser(Location where, const ReadOptions& options) : where_(where), options_(options) {
    record_.annotated.line = where.line;
  }

  JsonRecord parse(const Json& object) {
    if (const Member answer = find(object, {"answer"}, &Json::is_string);
        answer && (*answer.value == "reject" || *answer.value == "ignore")) {
      notify("left out, since its annotator did not accept it");
      return {};
    }
    const Keys word_keys = keys(options_.word_column, &Layout::word_column, word_names());
    const Member words = find(object, word_keys, &Json::is_array);
    const Member text = find_text(object);
    // Prodigy has tokens beside its text, but a model must find the spans with tokens of its own.
    if (words && (read_tokens(object, words) || !text)) {
      check_labelled(object);
      return std::move(record_);
    }
    if (!text) {
      fail(
          fmt::format("this record has no list of \"tokens\" and no string of \"text\" among {}; "
                      "give each sentence a record, or name the member with --word-column",
                      list_keys(object)));
    }
    record_.words.clear();
    record_.word_key = text.key;
    record_.annotated.text = text.value->get<std::string>();
    read_spans(object);
    return std::move(record_);
  }

 private:
  struct Member {
    std::string_view key;
    const Json* value = nullptr;
    explicit operator bool() const { return value != nullptr; }
  };

  /// The member of the right kind that has the earliest of `wanted` as its key, in any spelling.
  static Member find(const Json& object, const Keys& wanted,
                     bool (Json::*is_kind)() const noexcept) {
    Member best;
    auto best_key = wanted.end();
    if (!object.is_object()) return best;
    for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
      if (!(value.*is_kind)()) continue;
      const auto found = std::find(wanted.begin(), best_key, name_key(key));
      if (found != best_key) best = {key, &value};
      best_key = found;
    }
    return best;
  }

  /// The key that the user chose; or else the model's, and then the usual ones.
  Keys keys(const std::string& chosen, std::string Layout::* remembered,
            std::span<const std::string_view> usual) {
    if (!chosen.empty()) return {spellings_.emplace_back(name_key(chosen))};
    Keys result;
    if (options_.remembered && options_.remembered->format == Format::json) {
      result.emplace_back(spellings_.emplace_back(name_key(*options_.remembered.*remembered)));
    }
    result.insert(result.end(), usual.begin(), usual.end());
    return result;
  }

  Member find_text(const Json& object) {
    constexpr auto usual = std::to_array<std::string_view>({"text", "data", "content", "sentence"});
    const Keys wanted = keys(options_.word_column, &Layout::word_column, usual);
    if (const Member text = find(object, wanted, &Json::is_string)) return text;
    // Label Studio keeps the text under "data", by a name of the project's choosing.
    const Member data = find(object, {"data"}, &Json::is_object);
    if (!data) return {};
    if (data.value->size() == 1 && data.value->front().is_string()) {
      return {data.value->begin().key(), &data.value->front()};
    }
    return find(*data.value, wanted, &Json::is_string);
  }

  /// Reads the words, and says whether they have labels of their own.
  bool read_tokens(const Json& object, const Member& words) {
    Keys wanted = keys(options_.label_column, &Layout::label_column, label_names());
    if (options_.label_column.empty()) {
      wanted.insert(wanted.end(), {"upos", "postags", "pos", "chunktags"});
    }
    record_.word_key = words.key;
    for (const Json& token : *words.value) {
      const Member word = find(token, {"text", "word", "token", "form"}, &Json::is_string);
      if (!word && !token.is_string())
        fail(fmt::format("{} must be a list of strings", quote(words.key)));
      record_.words.push_back((word ? *word.value : token).get<std::string>());
      if (const Member label = find(token, wanted, &Json::is_primitive)) {
        add_label(label.key, *label.value);
      }
    }
    const Member labels = find(object, wanted, &Json::is_array);
    if (labels && record_.labels.empty() &&
        std::ranges::all_of(*labels.value, &Json::is_primitive) &&
        (!labels.value->empty() || !find_text(object))) {
      record_.is_labelled = true;
      for (const Json& label : *labels.value) add_label(labels.key, label);
    }
    if (record_.is_labelled && record_.labels.size() != record_.words.size()) {
      fail(fmt::format("this record has {} tokens but {} labels; give each token one",
                       record_.words.size(), record_.labels.size()));
    }
    return record_.is_labelled;
  }

  void add_label(std::string_view key, const Json& label) {
    if (label.is_number_integer() && options_.needs_labels && options_.label_names.empty() &&
        options_.scheme != Scheme::none) {
      fail(asks_for_label_names());
    }
    record_.is_labelled = true;
    record_.label_key = key;
    record_.labels.push_back(label.is_string() ? label.get<std::string>()
                             : label.is_null() ? ""
                                               : label.dump());
  }

  void check_labelled(const Json& object) const {
    if (record_.is_labelled || record_.words.empty()) return;
    if (!options_.needs_labels && options_.label_column.empty()) return;
    fail(
        fmt::format("this record has no labels for its tokens, only {}; name the member that holds "
                    "them with --label-column",
                    list_keys(object)));
  }

  void read_spans(const Json& object) {
    constexpr auto usual = std::to_array<std::string_view>(
        {"spans", "entities", "ents", "label", "labels", "annotations", "completions"});
    const Member spans =
        find(object, keys(options_.label_column, &Layout::label_column, usual), &Json::is_array);
    if (!spans) return;
    record_.label_key = spans.key;
    record_.is_labelled = true;
    const bool is_task = !spans.value->empty() && spans.value->front().contains("result");
    if (is_task || (spans.value->empty() && find(object, {"data"}, &Json::is_object))) {
      return read_task(*spans.value);
    }
    for (const Json& span : *spans.value) add_span(span);
  }

  /// A Label Studio task has an annotation from each annotator.
  void read_task(const Json& annotations) {
    const auto is_done = [](const Json& annotation) {
      const Member cancelled = find(annotation, {"wascancelled"}, &Json::is_boolean);
      return find(annotation, {"result"}, &Json::is_array) &&
             !(cancelled && *cancelled.value == true);
    };
    const auto count = std::ranges::count_if(annotations, is_done);
    if (count == 0) {
      if (!options_.needs_labels) return;
      record_.annotated.text.clear();
      return notify("left out, since no one has annotated it");
    }
    if (count > 1) notify(fmt::format("this task has {} annotations; the first is used", count));
    const Json& annotation = *std::ranges::find_if(annotations, is_done);
    for (const Json& result : *find(annotation, {"result"}, &Json::is_array).value) {
      // Relations, choices and notes are results too.
      const Member value = find(result, {"value"}, &Json::is_object);
      if (value && value.value->contains("start") && value.value->contains("labels")) {
        add_span(*value.value);
      }
    }
  }

  void add_span(const Json& span) {
    const bool is_triple = span.is_array() && span.size() >= 3;
    const Json* begin = is_triple
                            ? &span[0]
                            : find(span, {"start", "startoffset", "begin"}, &Json::is_number).value;
    const Json* end =
        is_triple ? &span[1] : find(span, {"end", "endoffset"}, &Json::is_number).value;
    const Json* type =
        is_triple ? &span[2]
                  : find(span, {"label", "type", "tag", "entity"}, &Json::is_primitive).value;
    const Member types = find(span, {"labels"}, &Json::is_array);
    if (!begin || !end || !begin->is_number_unsigned() || !end->is_number_unsigned() ||
        (!type && (!types || types.value->empty()))) {
      if (!options_.needs_labels) return;
      fail(
          fmt::format("{} is not a span; write one as [start, end, \"TYPE\"], with whole numbers, "
                      "or name the member that holds spans with --label-column",
                      quote(span.dump())));
    }
    const auto offset = [](const Json& number) {
      return static_cast<std::size_t>(std::min<std::uint64_t>(
          number.get<std::uint64_t>(), std::numeric_limits<std::size_t>::max()));
    };
    CharacterSpan result{offset(*begin), offset(*end)};
    if (const Member text = find(span, {"text"}, &Json::is_string)) {
      result.text = text.value->get<std::string>();
    }
    for (const Json& name : type ? Json::array({*type}) : *types.value) {
      result.type = type_name(name);
      record_.annotated.spans.push_back(result);
    }
  }

  std::string type_name(const Json& type) const {
    if (type.is_string()) return type.get<std::string>();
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
    std::string list;
    for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
      if (list.size() < longest) list += fmt::format("{}{}", list.empty() ? "" : ", ", quote(key));
    }
    return list.empty() ? "{}" : list;
  }

  void notify(std::string_view message) const {
    if (options_.notice) options_.notice(located(where_, message));
  }

  [[noreturn]] void fail(const std::string& message) const { throw Error(where_, message); }

  Location where_;
  const ReadOptions& options_;
  std::deque<std::string> spellings_;  ///< What keys() gives views of.
  JsonRecord record_;
};

}  // namespace

JsonRecord parse_record(std::string_view source, Location where, const ReadOptions& options) {
  nlohmann::json object;
  try {
    object = nlohmann::json::parse(source);
  } catch (const nlohmann::json::parse_error& error) {
    const std::size_t offset = std::clamp<std::size_t>(error.byte, 1, source.size()) - 1;
    where.line += std::ranges::count(source.substr(0, offset), '\n');
    const std::size_t from = offset - std::min<std::size_t>(offset, 20);
    throw Error(
        where, fmt::format("this is not valid JSON, near {}; check its quotes, commas and brackets",
                           quote(source.substr(from, 40))));
  } catch (const nlohmann::json::out_of_range&) {
    throw Error(where, "a number in this record is too large for JSON; correct it");
  }
  return RecordParser(where, options).parse(object);
}

}  // namespace trellis
