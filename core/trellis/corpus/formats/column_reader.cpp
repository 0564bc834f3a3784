// CoNLL columns: a line for each token, and a blank line after each sentence. Nothing is quoted, so
// the hard part is telling a comment from the token "#", and a broken row from an unusual one.
#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/format_reader.hpp>

#include <algorithm>
#include <set>

namespace trellis {
namespace {

class ColumnReader final : public FormatReader {
 public:
  ColumnReader(Input input, const Grid& grid, const ReadOptions& options)
      : FormatReader(std::move(input), options, Format::columns),
        separator_(grid.separator()),
        width_(grid.width()) {
    // Numbers beside labels are words; numbers beside words, with no labels wanted, are ids.
    const bool has_room = width_ > 2 || (width_ == 2 && !options.needs_labels &&
                                         grid.rows().size() > 1 && !grid.holds_span_labels(1));
    has_ids_ = has_room && grid.counts_rows(0) && options.word_column != "0" &&
               options.label_column != "0";
    ColumnFacts facts{Format::columns, grid, {}, {}, at(0)};
    if (has_ids_) facts.ids = {0};
    plan_ = plan_columns(facts, options);
    layout_ = plan_.layout;
    if (!plan_.label) return;
    has_span_labels_ = grid.holds_span_labels(*plan_.label);
    for (const auto& row : grid.rows()) {
      if (row.size() == width_) sampled_labels_.insert(row[*plan_.label]);
    }
  }

 private:
  void read_into(Sentence& sentence) override {
    sentence.source.separator = separator_;
    if (!held_docstart_.empty()) {
      add_aside(sentence, Source::Kind::document_start, held_docstart_);
      held_docstart_.clear();
    }
    std::string_view line;
    while (next_row(sentence, line)) {
      while (is_space_or_tab(line.back())) line.remove_suffix(1);
      if (is_docstart(line)) {
        if (sentence.size() > 0) {
          held_docstart_ = line;
          return;
        }
        add_aside(sentence, Source::Kind::document_start, line);
        continue;
      }
      const bool is_row = split(line);
      if (line.front() == '#' && is_comment(line, is_row, sentence.size() == 0)) {
        add_aside(sentence, Source::Kind::comment, line);
      } else if (is_row) {
        add_row(sentence, plan_, cells_, line);
      } else {
        refuse_row(line);
      }
    }
  }

  /// Fills cells_, and says whether they make a row. One of another shape than the rest counts
  /// only if a label is found where the label should be.
  bool split(std::string_view line) {
    split_cells(line, separator_, cells_);
    if (cells_.size() == width_) return true;
    if (separator_ != '\t') return false;
    if (cells_.size() >= plan_.needed && has_known_label()) return true;
    split_words(line, cells_);
    return cells_.size() == width_ && has_known_label();
  }

  bool has_known_label() const {
    if (!plan_.label) return false;
    const std::string_view label = cells_[*plan_.label];
    return (has_span_labels_ && is_span_label(label)) || sampled_labels_.contains(label);
  }

  bool is_comment(std::string_view line, bool is_row, bool between_sentences) const {
    if (has_ids_ || is_metadata(line)) return true;
    const bool is_prose = line.starts_with("# ") && line.find('\t') == std::string_view::npos;
    if (!is_row) return between_sentences || (is_prose && separator_ == '\t');
    if (!is_prose || has_known_label()) return false;
    if (width_ == 1) return true;
    // A remark that has as many words as a row has cells: labels are seldom in lower case.
    return between_sentences && has_lower_case(cells_.back());
  }

  [[noreturn]] void refuse_row(std::string_view line) {
    split_cells(line, separator_, cells_);
    const std::size_t count = std::min(cells_.size(), limits::line_cells);
    std::string_view remedy = "add what is missing, or put # before a line that is no token";
    if (count > width_) {
      remedy = separator_ == ' ' ? "if a token holds a space, put tabs between the columns"
                                 : "remove the extra cells";
    }
    throw Error(here(), fmt::format("{}{}{}{} where other rows have {}; {}", quote(line),
                                    count < cells_.size() ? " has over " : " has ", count,
                                    count == 1 ? " cell" : " cells", width_, remedy));
  }

  char separator_;
  std::size_t width_;
  ColumnPlan plan_;
  bool has_ids_ = false;
  bool has_span_labels_ = false;
  std::set<std::string, std::less<>> sampled_labels_;
  std::string held_docstart_;  ///< One that ended the last sentence, and belongs to the next.
  Cells cells_;
};

}  // namespace

std::unique_ptr<Reader> open_columns(Input input, Sample sample, const ReadOptions& options) {
  Grid grid = Grid::of_columns(sample);
  // With no rows to learn from, expect the commonest layout.
  if (grid.rows().empty()) grid = Grid(std::vector<std::string>{"word\tO"}, '\t');
  return std::make_unique<ColumnReader>(std::move(input), grid, options);
}

}  // namespace trellis
