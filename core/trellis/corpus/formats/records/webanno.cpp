// WebAnno TSV 3, which INCEpTION exports too. A header lists the layers and their features. Each
// row then has a token's id, its offsets, its text and a cell for each feature. In a cell, _ is no
// annotation, * is one without a value, [7] ties the tokens of one span together, and | stands
// between annotations that are stacked. A row with an id such as 1-4.1 is a part of token 1-4.
#include <trellis/base/format.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/formats/records/record_reader.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace trellis {
namespace {

constexpr std::size_t first_feature_column = 3;

struct LayerFeature {
  std::string layer;  ///< Without its package, as in NamedEntity.
  std::string name;
  bool is_of_spans = false;  ///< And not of relations or chains.

  std::string title() const { return name.empty() ? layer : layer + "." + name; }
  /// Whether it is one of the built-in layers that label each token on its own.
  bool is_of_tokens() const {
    constexpr auto layers = std::to_array<std::string_view>(
        {"POS", "Lemma", "Stem", "MorphologicalFeatures", "Token", "SurfaceForm"});
    return std::ranges::count(layers, layer) > 0;
  }
};

std::vector<LayerFeature> list_features(Lines lines) {
  std::vector<LayerFeature> features;
  Cells names;
  for (const std::string& line : lines) {
    if (!line.starts_with("#T_")) continue;
    split_cells(trim_blanks(line), '|', names);
    const std::string layer(names[0].substr(names[0].find_last_of(".=") + 1));
    if (names.size() == 1) names.emplace_back();
    for (const std::string_view name : std::span(names).subspan(1)) {
      features.push_back({layer, std::string(name), line.starts_with("#T_SP")});
    }
  }
  return features;
}

struct Mark {
  std::string value;  ///< Empty for *.
  std::string id;     ///< Empty if the annotation has one token.
};

/// The annotations in a cell. A backslash takes the meaning from the character after it.
std::vector<Mark> parse_marks(std::string_view cell) {
  if (cell.empty() || cell == "_") return {};
  std::vector<Mark> marks(1);
  std::string* part = &marks.back().value;
  for (std::size_t offset = 0; offset < cell.size(); ++offset) {
    const char byte = cell[offset];
    if (byte == '\\' && offset + 1 < cell.size()) {
      *part += cell[++offset];
    } else if (byte == '|') {
      part = &marks.emplace_back().value;
    } else if (byte == '[') {
      part = &marks.back().id;
    } else if (byte != ']' && byte != '*') {
      *part += byte;
    }
  }
  return marks;
}

std::string unescape_token(std::string_view cell) {
  std::string word;
  for (std::size_t offset = 0; offset < cell.size(); ++offset) {
    constexpr std::string_view reserved = "\\[]|_-;*";
    const bool is_escape = cell[offset] == '\\' && offset + 1 < cell.size() &&
                           reserved.find(cell[offset + 1]) != std::string_view::npos;
    word += cell[is_escape ? ++offset : offset];
  }
  return word;
}

class WebannoReader final : public RecordReader {
 public:
  WebannoReader(Input input, const ReadOptions& options)
      : RecordReader(std::move(input), options, format_names.parse("webanno")) {
    std::vector<std::string> lines = input_.sample(false);
    features_ = list_features(lines);
    std::erase_if(lines, [](const std::string& line) { return line.starts_with('#'); });
    choose_feature(Grid(lines, '\t'));
  }

 private:
  std::optional<std::size_t> find_feature(std::string_view name) const {
    const std::string key = name_key(name);
    const auto find = [&](auto name_of) -> std::optional<std::size_t> {
      for (std::size_t index = 0; index < features_.size() && !key.empty(); ++index) {
        if (features_[index].is_of_spans && name_key(name_of(index)) == key) return index;
      }
      return std::nullopt;
    };
    if (const auto found = find([&](std::size_t index) { return features_[index].title(); })) {
      return found;
    }
    // A layer's own name stands for its feature "value", or else for its first.
    if (const auto found = find([&](std::size_t index) {
          return features_[index].name == "value" ? features_[index].layer : "";
        })) {
      return found;
    }
    return find([&](std::size_t index) {
      if (parse_index(key)) return std::to_string(index + first_feature_column);
      return name_key(features_[index].layer) == key ? key : features_[index].name;
    });
  }

  /// The feature that was asked for or used before; or else the one with the most annotations,
  /// where spans come before labels of tokens, and types before links to a knowledge base.
  void choose_feature(const Grid& grid) {
    std::pair<int, double> best;
    std::vector<std::string> titles;
    for (std::size_t index = 0; index < features_.size(); ++index) {
      const LayerFeature& feature = features_[index];
      if (!feature.is_of_spans) continue;
      const double share = grid.share(index + first_feature_column, [&](std::string_view cell) {
        const std::vector<Mark> marks = parse_marks(cell);
        return !marks.empty() && (feature.name.empty() || !marks[0].value.empty());
      });
      const int rank = feature.name == "identifier" || feature.layer == "Lemma" ? 1
                       : feature.is_of_tokens()                                 ? 2
                                                                                : 3;
      if (const std::pair fitness(share > 0 ? rank + 3 : rank, share); fitness > best) {
        best = fitness;
        chosen_ = index;
      }
      titles.push_back(quote(feature.title()));
      if (share > 0) choices_.other_labels.push_back(titles.back());
    }
    const std::string& earlier =
        options_.remembered ? options_.remembered->label_column : options_.first_label_column;
    if (!parse_index(earlier) && find_feature(earlier)) chosen_ = find_feature(earlier);
    if (!options_.label_column.empty()) chosen_ = find_feature(options_.label_column);
    if (!chosen_ && (options_.needs_labels || !options_.label_column.empty())) {
      const std::vector<std::string_view> views(titles.begin(), titles.end());
      throw Error(at(0), titles.empty()
                             ? "this export has no layer of spans; annotate some first"
                             : fmt::format("there is no layer {}; give --label-column {}",
                                           quote(options_.label_column), list_names(views)));
    }
    choices_.words = mention_column("2");
    layout_.word_column = "2";
    if (!chosen_) return;
    layout_.label_column = features_[*chosen_].title();
    choices_.labels = quote(layout_.label_column);
    std::erase(choices_.other_labels, choices_.labels);
  }

  bool parse_more(std::deque<Record>& records) override {
    Record record{.is_labelled = chosen_.has_value(), .continues_document = has_begun_};
    open_spans_.clear();
    std::string number;
    while (std::exchange(holds_row_, false) || next_cells()) {
      const std::string_view own_number = cells_[0].substr(0, cells_[0].find('-'));
      holds_row_ = !record.annotated.tokens.empty() && own_number != number;
      if (holds_row_) break;
      number = own_number;
      add_token(record.annotated);
    }
    if (record.annotated.tokens.empty()) return false;
    if (chosen_ && features_[*chosen_].is_of_tokens()) label_tokens(record);
    records.push_back(std::move(record));
    return has_begun_ = true;
  }

  /// Reads on to a token's row. Its sentence is known by its id, so blank lines mean nothing.
  bool next_cells() {
    while (input_.next_line(row_)) {
      if (is_blank(row_) || row_.starts_with('#') || row_.starts_with("\"#")) continue;
      // Only a spreadsheet quotes cells.
      const bool is_quoted = row_.starts_with('"') || row_.find("\t\"\"\"\"\t") < row_.size() ||
                             row_.find("\t\",\"\t") < row_.size();
      if (!is_quoted || !split_quoted(row_, '\t', cells_, scratch_))
        split_cells(row_, '\t', cells_);
      return true;
    }
    return false;
  }

  void add_token(AnnotatedText& annotated) {
    const std::size_t column = chosen_ ? *chosen_ + first_feature_column : 2;
    const bool is_part = cells_[0].find('.') != std::string_view::npos;
    const auto is_pair = [](std::string_view cell) {
      return cell.find('-') < cell.size() && cell.find_first_not_of("0123456789-.") > cell.size();
    };
    if (cells_.size() <= column || !is_pair(cells_[0]) || !is_pair(cells_[1]) ||
        cells_[2].empty() || (is_part && annotated.tokens.empty())) {
      throw Error(here(),
                  fmt::format("{} is not a token's row; give it an id such as 1-1, offsets, a "
                              "word and a cell for each feature, with tabs between them",
                              quote(row_)));
    }
    const std::string word = unescape_token(cells_[2]);
    std::string& text = annotated.text;
    Range range;
    if (is_part) {
      const std::size_t begin = text.find(word, annotated.tokens.back().begin);
      range =
          begin == std::string::npos ? annotated.tokens.back() : Range{begin, begin + word.size()};
    } else {
      if (annotated.tokens.empty()) annotated.line = input_.line();
      const std::size_t dash = cells_[1].find('-');
      if (!text.empty() && cells_[1].substr(0, dash) != previous_end_) text += ' ';
      previous_end_ = cells_[1].substr(dash + 1);
      range = annotated.tokens.emplace_back(Range{text.size(), text.size() + word.size()});
      text += word;
    }
    if (!chosen_) return;
    for (const Mark& mark : parse_marks(cells_[column])) {
      const auto [open, is_new] = open_spans_.try_emplace(mark.id, annotated.spans.size());
      if (is_new || mark.id.empty()) {
        const std::string& type = mark.value.empty() ? features_[*chosen_].layer : mark.value;
        annotated.spans.push_back({range.begin, range.end, type, {}, input_.line()});
      } else {
        // A token has the marks of its parts too, and the part's row then narrows the span.
        CharacterSpan& span = annotated.spans[open->second];
        if (is_part && span.begin == annotated.tokens.back().begin) span.begin = range.begin;
        span.end = range.end;
      }
    }
  }

  /// Makes a record of words and labels, for a layer such as the parts of speech.
  static void label_tokens(Record& record) {
    const AnnotatedText& annotated = record.annotated;
    auto span = annotated.spans.begin();
    for (const Range& token : annotated.tokens) {
      while (span != annotated.spans.end() && span->end <= token.begin) ++span;
      record.words.push_back(annotated.text.substr(token.begin, token.size()));
      record.labels.push_back(span != annotated.spans.end() && span->begin < token.end ? span->type
                                                                                       : "_");
    }
  }

  std::vector<LayerFeature> features_;
  std::optional<std::size_t> chosen_;
  std::map<std::string, std::size_t> open_spans_;  ///< By their ids, in this sentence.
  std::string previous_end_;
  std::string_view row_;
  Cells cells_;
  std::string scratch_;
  bool holds_row_ = false;  ///< Whether the row ended the last sentence, and starts the next.
  bool has_begun_ = false;
};

Evidence weigh_webanno(const Sample& sample, const ReadOptions& /*options*/) {
  const auto first = std::ranges::find_if_not(sample.lines, is_blank);
  const bool is_signed = first != sample.lines.end() && first->starts_with("#FORMAT=WebAnno TSV 3");
  return is_signed ? Evidence::signature : Evidence::none;
}

}  // namespace

const FormatHandler webanno_format{.weigh = weigh_webanno, .open = open_as<WebannoReader>};

}  // namespace trellis
