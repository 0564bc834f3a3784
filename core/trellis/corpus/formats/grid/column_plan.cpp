#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/grid/column_plan.hpp>
#include <trellis/corpus/formats/grid/layers.hpp>

#include <algorithm>
#include <array>
#include <set>

namespace trellis {
namespace {

using MaybeColumn = std::optional<std::size_t>;

class ColumnChooser {
 public:
  ColumnChooser(const ColumnFacts& facts, const ReadOptions& options)
      : facts_(facts),
        grid_(facts.grid),
        options_(options),
        width_(facts.header.empty() ? grid_.width() : facts.header.size()) {
    if (width_ > limits::columns) {
      throw Error(
          facts_.where,
          fmt::format("there are more than {} columns; if the file is raw text, use --input text",
                      limits::columns));
    }
    const std::size_t end = facts.header.empty() ? width_before_notes() : width_;
    for (std::size_t column = 0; column < end; ++column) {
      if (!std::ranges::binary_search(facts.ids, column)) candidates_.push_back(column);
    }
    layers_ = find_layers(grid_, candidates_);
  }

  ColumnPlan plan() {
    word_ = asked_for(options_.word_column, "--word-column");
    label_ = asked_for(options_.label_column, "--label-column");
    const Recall recalled = label_ ? Recall::nothing : recall();
    if (!word_) word_ = named(word_names());
    if (!label_ && recalled != Recall::unlabelled) label_ = named(label_names());
    if (!word_) word_ = likeliest_word();
    if (!label_ && recalled != Recall::unlabelled) label_ = likeliest_label();
    if (!word_ || word_ == label_) {
      throw Error(facts_.where,
                  "there is no column of words; add one, or choose one with --word-column");
    }
    if (options_.needs_labels) check_labels();
    if (recalled == Recall::misfit && options_.needs_labels && candidates_.size() > 2 &&
        options_.notice) {
      options_.notice(
          located(facts_.where,
                  fmt::format("these are not the columns that the model learnt from, so the labels "
                              "are taken from column {}; --label-column chooses another",
                              name_of(*label_))));
    }
    return finish(*word_);
  }

 private:
  enum class Recall : std::uint8_t { nothing, labelled, unlabelled, misfit };

  /// Span labels may be followed by columns of notes, which are mostly dashes, or all the same.
  std::size_t width_before_notes() const {
    for (std::size_t column = width_; column-- > 1;) {
      if (!grid_.holds_span_labels(column)) continue;
      if (column + 1 == width_) break;
      const std::string_view last = grid_.cell(grid_.rows().size() - 1, column + 1);
      const bool is_constant =
          grid_.rows().size() >= 10 &&
          grid_.share(column + 1, [last](std::string_view cell) { return cell == last; }) > 0.9;
      return is_constant || grid_.holds_filler(column + 1) ? column + 1 : width_;
    }
    return width_;
  }

  std::string name_of(std::size_t column) const {
    const bool has_name = !facts_.header.empty() && find(facts_.header[column]) == column;
    return has_name ? facts_.header[column] : std::to_string(column);
  }

  MaybeColumn find(std::string_view name) const {
    if (const MaybeColumn number = parse_index(name)) {
      return *number < width_ ? number : std::nullopt;
    }
    const std::string key = name_key(name);
    for (std::size_t column = 0; column < facts_.header.size() && !key.empty(); ++column) {
      if (name_key(facts_.header[column]) == key) return column;
    }
    return std::nullopt;
  }

  MaybeColumn asked_for(const std::string& name, std::string_view option) const {
    if (name.empty()) return std::nullopt;
    if (const MaybeColumn column = find(name)) return column;
    std::string choices = fmt::format("a number from 0 to {}", width_ - 1);
    for (const std::string& title : facts_.header) choices += fmt::format(" or {}", quote(title));
    throw Error(facts_.where,
                fmt::format("there is no column {}; give {} {}", quote(name), option, choices));
  }

  bool is_free(MaybeColumn column) const {
    return column && column != word_ && column != label_ &&
           std::ranges::binary_search(candidates_, *column);
  }

  bool is_layer(MaybeColumn column) const {
    return column && std::ranges::binary_search(layers_, *column);
  }

  bool is_named_among(std::size_t column, std::span<const std::string_view> names) const {
    return column < facts_.header.size() &&
           std::ranges::count(names, name_key(facts_.header[column])) > 0;
  }

  Recall recall() {
    const std::optional<Layout>& layout = options_.remembered;
    if (!layout || layout->format != facts_.format) return Recall::nothing;
    const auto inputs = static_cast<std::size_t>(layout->input_columns);
    MaybeColumn word = find(layout->word_column);
    const MaybeColumn label = find(layout->label_column);
    const bool by_name = !facts_.header.empty();
    if ((word_ || is_free(word)) && is_free(label) &&
        (by_name || candidates_.size() == inputs + 1)) {
      if (!word_) word_ = word;
      label_ = label;
      return Recall::labelled;
    }
    if (!by_name && is_free(word) && is_layer(label) && !word_ &&
        std::ranges::lower_bound(candidates_, *label) - candidates_.begin() ==
            static_cast<std::ptrdiff_t>(inputs)) {
      word_ = word;  // Files of one corpus may differ in how many layers follow the labels.
      label_ = label;
      return Recall::labelled;
    }
    if (options_.needs_labels || candidates_.size() > inputs) return Recall::misfit;
    // With the labels gone, the columns that came after them have moved up.
    const MaybeColumn old_word = parse_index(layout->word_column);
    const MaybeColumn old_label = parse_index(layout->label_column);
    if (old_word && old_label && *old_label < *old_word) word = *old_word - 1;
    if (!word_ && is_free(word) && (by_name || candidates_.size() == inputs)) word_ = word;
    return Recall::unlabelled;
  }

  MaybeColumn named(std::span<const std::string_view> names) const {
    for (const std::string_view name : names) {
      if (const MaybeColumn column = find(name); is_free(column)) return column;
    }
    return std::nullopt;
  }

  /// The first column that the header does not call something else, unless it holds the labels
  /// and a later one does not.
  MaybeColumn likeliest_word() const {
    MaybeColumn first;
    for (const std::size_t column : candidates_) {
      if (!is_free(column) || is_named_among(column, label_names())) continue;
      if (is_named_among(column, annotation_names())) continue;
      if (grid_.share(column, is_span_label) < 0.9 && !is_layer(column)) return column;
      if (!first) first = column;
    }
    return first;
  }

  static bool is_decimal(std::string_view cell) { return parse_number(cell) && !parse_index(cell); }

  MaybeColumn likeliest_label() const {
    if (options_.takes_last_labels) return last_with_labels();
    std::vector<std::size_t> layers = layers_;
    std::erase(layers, word_.value_or(width_));
    const MaybeColumn earlier = find(options_.first_label_column);
    if (is_free(earlier) && is_layer(earlier)) return earlier;
    const MaybeColumn fullest = fullest_layer(grid_, layers);
    return fullest ? fullest : last_with_labels();
  }

  /// The last column that holds neither filler nor measurements, such as confidences.
  MaybeColumn last_with_labels() const {
    MaybeColumn last;
    MaybeColumn last_plausible;
    for (const std::size_t column : candidates_) {
      if (!is_free(column)) continue;
      last = column;
      const bool is_empty = grid_.holds_filler(column) && grid_.share(column, is_span_label) == 0;
      if (!is_empty && grid_.share(column, is_decimal) <= 0.5) {
        last_plausible = column;
      }
    }
    // A last column of dashes with a label here and there still holds the labels.
    const bool is_sparse = last && grid_.holds_filler(*last) && !last_plausible;
    return is_sparse ? last : last_plausible;
  }

  void check_labels() const {
    if (!label_) {
      throw Error(facts_.where,
                  "there is no column of labels; give each word a line, with its label after a "
                  "tab, or name the format with --input");
    }
    if (grid_.share(*label_, parse_index) == 1 && options_.label_names.empty() &&
        options_.scheme != Scheme::none) {
      throw Error(facts_.where,
                  fmt::format("{}, or choose another column than {} with --label-column",
                              asks_for_label_names(), name_of(*label_)));
    }
  }

  /// Whether its cells come from a small set, as tags do and words and numbers do not.
  bool could_be_labels(std::size_t column) const {
    if (grid_.holds_span_labels(column) || is_named_among(column, label_names())) return true;
    if (grid_.holds_filler(column) || grid_.share(column, parse_number) > 0.5) return false;
    std::set<std::string_view> different;
    for (std::size_t row = 0; row < grid_.rows().size(); ++row) {
      different.insert(grid_.cell(row, column));
    }
    return different.size() * 4 < grid_.rows().size() || grid_.share(column, has_lower_case) == 0;
  }

  std::string find_word_prefix(std::size_t word) const {
    if (grid_.rows().size() < 2) return "";
    const std::string_view first = grid_.cell(0, word);
    const std::size_t length = first.find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
    if (length < 2 || length >= first.size() || first[length] != ':') return "";
    const std::string_view prefix = first.substr(0, length + 1);
    const auto has_prefix = [prefix](std::string_view cell) {
      return cell.starts_with(prefix) && !cell.substr(prefix.size()).starts_with("//");
    };
    return std::string(grid_.share(word, has_prefix) == 1 ? prefix : "");
  }

  ColumnPlan finish(std::size_t word) const {
    ColumnPlan plan{.inputs = {word}, .label = label_, .word_prefix = find_word_prefix(word)};
    constexpr std::size_t most_others = 10;
    std::vector<std::string>& others = plan.choices.other_labels;
    // The layers that follow the labels are answers too, which no feature should see.
    const std::size_t wanted = options_.remembered ? options_.remembered->input_columns : 0;
    for (const std::size_t column : candidates_) {
      if (!is_free(column)) continue;
      const bool is_answer = is_layer(label_) && is_layer(column) && column > *label_;
      if (!is_answer || plan.inputs.size() < wanted) plan.inputs.push_back(column);
      if (label_ && others.size() < most_others && could_be_labels(column)) {
        const std::string name = name_of(column);
        others.push_back(parse_index(name) ? name : quote(name));
      }
    }
    plan.needed = std::max(std::ranges::max(plan.inputs), label_.value_or(0)) + 1;
    plan.layout = {facts_.format, name_of(word), label_ ? name_of(*label_) : "",
                   static_cast<int>(plan.inputs.size())};
    plan.choices.words = mention_column(plan.layout.word_column);
    if (label_) plan.choices.labels = mention_column(plan.layout.label_column);
    return plan;
  }

  const ColumnFacts& facts_;
  const Grid& grid_;
  const ReadOptions& options_;
  std::size_t width_;
  std::vector<std::size_t> candidates_;  ///< In order: the columns that hold data.
  std::vector<std::size_t> layers_;      ///< Those of them that hold span labels.
  MaybeColumn word_;
  MaybeColumn label_;
};

}  // namespace

ColumnPlan plan_columns(const ColumnFacts& facts, const ReadOptions& options) {
  return ColumnChooser(facts, options).plan();
}

std::span<const std::string_view> word_names() {
  static constexpr auto names =
      std::to_array<std::string_view>({"word", "token", "tokens", "words", "form", "text"});
  return names;
}

std::span<const std::string_view> label_names() {
  static constexpr auto names = std::to_array<std::string_view>(
      {"label", "tag", "labels", "tags", "nertag", "nertags", "ner", "entity", "bio", "iob"});
  return names;
}

std::span<const std::string_view> annotation_names() {
  static constexpr auto names = std::to_array<std::string_view>(
      {"pos", "postag", "upos", "xpos", "lemma", "chunk", "gold", "predicted", "class", "misc"});
  return names;
}

std::string mention_column(std::string_view name) {
  return fmt::format("column {}", parse_index(name) ? std::string(name) : quote(name));
}

std::string asks_for_label_names() {
  return "the labels are integers; give their names in order, as in --label-names O,B-PER,I-PER, "
         "or keep the numbers with --scheme none";
}

}  // namespace trellis
