// Tables, as spreadsheets and data frames save them: a row for each token, quoted as in RFC 4180.
// A sentence ends where its id changes; without ids, at an empty row or where the count restarts.
#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/formats/table/table_shape.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace trellis {
namespace {

class TableReader final : public FormatReader {
 public:
  TableReader(Input input, Lines sample, TableShape shape, const ReadOptions& options)
      : FormatReader(std::move(input), options, Format::table), shape_(std::move(shape)) {
    const Grid rows(sample.subspan(shape_.first_row), shape_.separator, true);
    width_ = shape_.header.empty() ? rows.width() : shape_.header.size();
    ids_ = find_ids(shape_, rows, options);
    plan_ =
        plan_columns({Format::table, rows, shape_.header, ids_.all, at(shape_.first_row)}, options);
    follow(plan_);
  }

  std::vector<std::string> column_names() const override {
    if (shape_.header.empty()) return {};
    std::map<std::string, int> uses;
    for (const std::string& name : shape_.header) ++uses[name_key(name)];
    // A column's name is its own if the column can be chosen by it.
    const auto own_name = [&](std::optional<std::size_t> column) {
      const std::string key = column ? name_key(shape_.header[*column]) : "";
      return !key.empty() && !parse_index(key) && uses[key] == 1 ? shape_.header[*column] : "";
    };
    std::vector<std::string> names{own_name(ids_.sentence)};
    for (const std::size_t column : plan_.inputs) names.push_back(own_name(column));
    names.push_back(own_name(plan_.label));
    return names;
  }

 private:
  /// Keeps the title and the header with the first sentence.
  void read_heading(Sentence& sentence) {
    while (input_.line() < shape_.first_row && input_.next_line(row_)) {
      const bool is_header = input_.line() == shape_.first_row;
      if (is_header) {
        split_quoted(row_, shape_.separator, cells_, scratch_);
        drop_surplus();
        header_row_ = row_;
      }
      add_aside(sentence, is_header ? Source::Kind::header : Source::Kind::other, row_);
    }
  }

  void read_into(Sentence& sentence) override {
    sentence.source.separator = shape_.separator;
    read_heading(sentence);
    while (holds_row_ || next_cells(sentence)) {
      holds_row_ = false;
      if (std::ranges::all_of(cells_, is_blank)) {
        if (!ids_.sentence && sentence.size() > 0) return;
        continue;
      }
      if (row_ == header_row_) continue;  // Where files were joined.
      if (is_docstart(cells_[plan_.inputs[0]])) {
        starts_document_ = true;
        continue;
      }
      if (changes(ids_.document, document_id_)) starts_document_ = true;
      const bool is_new = ids_.sentence ? changes(ids_.sentence, sentence_id_) : restarts();
      const bool is_inside = plan_.label && cells_[*plan_.label].starts_with("I-");
      holds_row_ =
          (is_new || starts_document_ || (has_ended_ && !is_inside)) && sentence.size() > 0;
      if (holds_row_) return;
      if (lacks_word()) {
        if (!std::exchange(has_left_out_, true)) {
          notify(here(), "this row has no word, so it is left out, as is any other such row");
        }
        continue;
      }
      sentence.starts_document |= std::exchange(starts_document_, false);
      add_row(sentence, plan_, cells_, row_);
      has_ended_ =
          ids_.notes && cells_[*ids_.notes].find("EndOfSentence") != std::string_view::npos;
    }
  }

  /// Whether the row has another id than `current`, which becomes that id.
  bool changes(std::optional<std::size_t> column, std::string& current) const {
    if (!column || is_blank(cells_[*column]) || cells_[*column] == current) return false;
    current = cells_[*column];
    return true;
  }

  /// An empty cell is a missing word, but "" is an empty one.
  bool lacks_word() const {
    const std::string_view word = cells_[plan_.inputs[0]];
    return word.empty() && row_.find("\"\"") == std::string_view::npos;
  }

  bool restarts() {
    const auto position = ids_.position ? parse_index(cells_[*ids_.position]) : std::nullopt;
    const auto previous = std::exchange(position_, position);
    return position && previous && *position <= *previous;
  }

  /// Reads a row into cells_, which then has the table's width; false at the end of the file.
  bool next_cells(Sentence& sentence) {
    for (;; add_aside(sentence, Source::Kind::comment, row_)) {
      if (!input_.next_line(row_)) return false;
      if (!is_comment()) break;
    }
    const std::size_t line = input_.line();
    const bool is_closed = split_quoted(row_, shape_.separator, cells_, scratch_);
    if (is_closed && !fits()) split_cells(row_, shape_.separator, cells_);
    if (!is_closed && !fits_unquoted()) join_lines(line);
    if (!fits()) {
      refuse_row(line, row_, cells_.size(), width_,
                 cells_.size() < width_ ? "complete the row, or remove it"
                                        : "put quotes around a cell that holds the separator");
    }
    drop_surplus();
    cells_.resize(width_);
    for (std::string_view& cell : cells_) {
      if (cell.starts_with('\'') && is_formula(cell)) cell.remove_prefix(1);
    }
    return true;
  }

  bool is_comment() const {
    if (!row_.starts_with('#') || shape_.separator == ' ') return false;
    return is_metadata(row_) ||
           (width_ > 1 && row_.find(shape_.separator) == std::string_view::npos);
  }

  bool fits() const {
    const auto surplus = std::span(cells_).subspan(std::min(cells_.size(), width_));
    const std::size_t needed = std::max(plan_.inputs[0], plan_.label.value_or(0)) + 1;
    return std::ranges::all_of(cells_.size() < needed ? std::span(cells_) : surplus, is_blank);
  }

  /// Tables that a script wrote often have a quotation mark as a word, with no quoting around it.
  bool fits_unquoted() {
    split_cells(row_, shape_.separator, cells_);
    return fits() && (shape_.separator == '\t' || std::ranges::count(cells_, "\"") > 0);
  }

  /// Completes a row that has a line end inside quotes.
  void join_lines(std::size_t first_line) {
    constexpr int most_lines = 100;
    joined_ = row_;
    for (int count = 0; count < most_lines && joined_.size() < limits::line_bytes; ++count) {
      if (!input_.next_line(row_)) break;
      row_ = (joined_ += '\n').append(row_);
      if (split_quoted(row_, shape_.separator, cells_, scratch_)) return;
    }
    throw Error(at(first_line),
                "a quotation mark opens a cell that never closes; write the word \" as \"\"\"\"");
  }

  /// Takes from the row the empty cells that lie past the table's last column.
  void drop_surplus() {
    for (; cells_.size() > width_ && row_.ends_with(shape_.separator); cells_.pop_back()) {
      row_.remove_suffix(1);
    }
  }

  TableShape shape_;
  TableIds ids_;
  ColumnPlan plan_;
  std::size_t width_ = 0;
  std::string header_row_;

  std::string_view row_;
  Cells cells_;
  bool holds_row_ = false;  ///< Whether the row ended the last sentence, and starts the next.
  std::string scratch_;
  std::string joined_;

  std::string sentence_id_;
  std::string document_id_;
  std::optional<std::size_t> position_;
  bool starts_document_ = false;
  bool has_ended_ = false;  ///< Whether the last token's notes say that it ends a sentence.
  bool has_left_out_ = false;
};

Evidence weigh_table(const Sample& sample, const ReadOptions& options) {
  return find_table(sample.lines, options) ? Evidence::separators : Evidence::none;
}

std::unique_ptr<Reader> open_table(Input input, const ReadOptions& options) {
  const std::vector<std::string> sample = input.sample(options.live);
  std::optional<TableShape> shape = find_table(sample, options);
  if (!shape) {
    throw Error({input.name()},
                "no table starts here; give it a header such as sentence,word,label, with commas, "
                "semicolons or tabs between the cells");
  }
  return std::make_unique<TableReader>(std::move(input), sample, std::move(*shape), options);
}

void write_table(const WriteJob& job, std::string& out) {
  const Sentence& sentence = job.sentence;
  const Labelling& labelling = job.labelling;
  const char separator = job.options.separator;
  begin_table(job, separator, out);
  if (labelling.index == 0 && labelling.rank <= 1) {
    const std::vector<std::string>& own = job.options.column_names;
    const auto name = [&](std::size_t index, const std::string& usual) {
      if (index > 0) out += separator;
      append_table_cell(index < own.size() && !own[index].empty() ? own[index] : usual, separator,
                        out);
    };
    name(0, "sentence");
    if (labelling.rank > 0) (out += separator) += "rank";
    for (std::size_t column = 0; column < sentence.columns.size(); ++column) {
      name(column + 1, column == 0 ? "word" : fmt::format("column{}", column));
    }
    if (!sentence.labels.empty()) (out += separator) += "gold";
    if (job.has_labels()) name(own.size() - 1, "label");
    if (!labelling.token_confidences.empty()) (out += separator) += "confidence";
    out += '\n';
  }
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    append_number(labelling.index + 1, out);
    if (labelling.rank > 0) append_number(labelling.rank, out += separator);
    for (const StringList& column : sentence.columns) {
      append_table_cell(column[token], separator, out += separator);
    }
    if (!sentence.labels.empty()) {
      append_table_cell(sentence.labels[token], separator, out += separator);
    }
    append_prediction(job, token, separator, true, out);
    out += '\n';
  }
}

}  // namespace

const FormatHandler table_format{.weigh = weigh_table,
                                 .open = open_table,
                                 .write = write_table,
                                 .extension = ".csv",
                                 .read_as = Format::table,
                                 .holds_columns = true};

}  // namespace trellis
