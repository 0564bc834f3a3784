// CoNLL columns: a line for each token, and a blank line after each sentence. Nothing is quoted, so
// the hard part is telling a comment from the token "#", and a broken row from an unusual one.
#include <trellis/corpus/formats/handler.hpp>

#include <algorithm>
#include <cstring>
#include <set>

namespace trellis {
namespace {

/// The columns before the words that are empty, or that number documents, sentences or tokens.
std::vector<std::size_t> find_leading_ids(const Grid& grid, const ReadOptions& options) {
  std::vector<std::size_t> ids;
  for (std::size_t column = 0; column + 1 < grid.width(); ++column) {
    const std::string name = std::to_string(column);
    if (options.word_column == name || options.label_column == name) break;
    // Numbers beside labels are words; numbers beside words, with no labels wanted, are ids.
    const bool has_room =
        column + 2 < grid.width() ||
        (!options.needs_labels && grid.rows().size() > 1 && !grid.holds_span_labels(column + 1));
    const bool precedes_words = grid.share(grid.width() - 2, parse_number) < 0.5;
    const bool is_id =
        (column == 0 && grid.counts_rows(column)) ||
        (precedes_words && (grid.counts_rows(column) || grid.rises(column) ||
                            grid.names_blocks(column) || grid.share(column, is_blank) == 1));
    if (!has_room || !is_id) break;
    ids.push_back(column);
  }
  return ids;
}

class ColumnReader final : public FormatReader {
 public:
  ColumnReader(Input input, const Grid& grid, const ReadOptions& options)
      : FormatReader(std::move(input), options, Format::columns),
        separator_(grid.separator()),
        width_(grid.width()) {
    ColumnFacts facts{Format::columns, grid, {}, find_leading_ids(grid, options), at(0)};
    has_ids_ = !facts.ids.empty() && grid.share(0, is_blank) < 1;
    has_document_ids_ = has_ids_ && grid.names_documents(0);
    plan_ = plan_columns(facts, options);
    follow(plan_);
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
      if (width_ > 1 && line.front() == '<' && is_markup_row(line, is_row)) {
        add_aside(sentence, Source::Kind::other, line);
        if (sentence.size() > 0 && !line.ends_with("/>")) return;
        if (name_key(line.substr(0, line.find(' '))) == "doc" && line[1] != '/') {
          sentence.starts_document = true;
        }
        continue;
      }
      if (line.front() == '#' && is_comment(line, is_row, sentence.size() == 0)) {
        add_aside(sentence, Source::Kind::comment, line);
      } else if (is_row) {
        if (has_document_ids_ && document_id_ != cells_[0]) {
          document_id_ = cells_[0];
          sentence.starts_document = true;
        }
        add_row(sentence, plan_, cells_, line, input_.bytes().size());
      } else {
        split_cells(line, separator_, cells_);
        refuse_row(input_.line(), line, cells_.size(), width_, remedy());
      }
    }
  }

  /// Fills cells_, and says whether they make a row. One of another shape than the rest counts
  /// only if a label is found where the label should be.
  bool split(std::string_view line) {
    split_cells(line, separator_, cells_, input_.bytes().size());
    if (cells_.size() == width_) return true;
    if (separator_ != '\t') return plan_.label == width_ - 1 && join_spaced_label(cells_, width_);
    if (cells_.size() >= plan_.needed && has_known_label()) return true;
    split_words(line, cells_);
    return cells_.size() == width_ && has_known_label();
  }

  /// A tag alone on its line, or with an O but none of the other cells of a token.
  static bool is_markup_row(std::string_view line, bool is_row) {
    const bool has_outside = !is_row && (line.ends_with(" O") || line.ends_with("\tO"));
    return is_markup(has_outside ? line.substr(0, line.size() - 2) : line);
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

  std::string_view remedy() const {
    if (cells_.size() <= width_)
      return "add what is missing, or put # before a line that is no token";
    return separator_ == ' ' ? "if a token holds a space, put tabs between the columns"
                             : "remove the extra cells";
  }

  char separator_;
  std::size_t width_;
  ColumnPlan plan_;
  bool has_ids_ = false;
  bool has_document_ids_ = false;
  bool has_span_labels_ = false;
  std::string document_id_;
  std::set<std::string, std::less<>> sampled_labels_;
  std::string held_docstart_;  ///< One that ended the last sentence, and belongs to the next.
  Cells cells_;
};

std::unique_ptr<Reader> open_columns(Input input, const ReadOptions& options) {
  Grid grid = Grid::of_columns(input.sample(options.live));
  // With no rows to learn from, expect the commonest layout.
  if (grid.rows().empty()) grid = Grid(std::vector<std::string>{"word\tO"}, '\t');
  return std::make_unique<ColumnReader>(std::move(input), grid, options);
}

/// What repeat_rows() gives for rows and labels alone, into memory that is claimed just once.
void repeat_plain_rows(const WriteJob& job, std::string& out) {
  const Sentence& sentence = job.sentence;
  const char separator = sentence.source.separator;
  const char blank = separator == ' ' ? '_' : ' ';
  std::size_t size = sentence.rows.bytes() + 2 * sentence.size() + 1;
  for (const int label : job.labelling.labels) size += job.labels.name(label).size();
  const std::size_t end = out.size() + size;
  out.resize(end + quick_copy_bytes);
  char* next = out.data() + end - size;
  const std::size_t quick = sentence.rows.spare_bytes() < quick_copy_bytes ? 0 : quick_copy_bytes;
  for (std::size_t token = 0; const int label : job.labelling.labels) {
    const std::string_view row = sentence.rows[token++];
    if (row.size() < quick) {
      std::memcpy(next, row.data(), quick_copy_bytes);
    } else {
      std::ranges::copy(row, next);
    }
    next += row.size();
    *next++ = separator;
    for (const char byte : job.labels.name(label)) *next++ = inline_byte(byte, blank);
    *next++ = '\n';
  }
  *next = '\n';
  out.resize(end);
}

void repeat_rows(const WriteJob& job, std::string& out) {
  const char separator = job.sentence.source.separator;
  const bool in_table = job.sentence.source.format == Format::table;
  if (!in_table && job.has_labels() && job.sentence.source.asides.empty() &&
      job.labelling.token_confidences.empty() && job.labelling.rank == 0) {
    return repeat_plain_rows(job, out);
  }
  if (in_table) begin_table(job, separator, out);
  const auto write_row = [&](std::size_t token) {
    out += job.sentence.rows[token];
    append_prediction(job, token, separator, in_table, out);
  };
  // Scorers expect these lines to have as many cells as the rest.
  const auto write_aside = [&](Source::Kind kind) {
    const bool is_header = kind == Source::Kind::header;
    if (!job.has_labels() || (!is_header && kind != Source::Kind::document_start)) return;
    (out += separator) += is_header ? "predicted" : "O";
    if (job.labelling.token_confidences.empty()) return;
    (out += separator) += is_header ? "confidence" : "1";
  };
  write_back(job, out, write_row, write_aside);
}

void write_columns(const WriteJob& job, std::string& out) {
  const Sentence& sentence = job.sentence;
  if (!sentence.rows.empty()) return repeat_rows(job, out);
  if (!write_comments(sentence.source, out) && sentence.starts_document) out += "-DOCSTART-\tO\n\n";
  write_rank(job, out);
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    append_inline(job.word(token), out);
    for (const StringList& column : std::span(sentence.columns).subspan(1)) {
      append_inline(column[token].empty() ? "_" : column[token], out += '\t');
    }
    if (!sentence.labels.empty()) append_inline(sentence.labels[token], out += '\t');
    append_prediction(job, token, '\t', false, out);
    out += '\n';
  }
  out += '\n';
}

}  // namespace

const FormatHandler columns_format{
    .weigh = [](const Sample&, const ReadOptions&) { return Evidence::lines; },
    .open = open_columns,
    .write = write_columns,
    .extension = ".conll",
    .read_as = Format::columns,
    .holds_comments = true,
    .holds_columns = true};

}  // namespace trellis
