#include <trellis/corpus/formats/conllu.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/handler.hpp>

#include <algorithm>

namespace trellis {

std::optional<std::size_t> conllu::find_column(std::string_view name) {
  const std::size_t column = parse_index(name).value_or(
      std::ranges::find(column_names, name_key(name)) - column_names.begin());
  return column < width ? std::optional(column) : std::nullopt;
}

bool conllu::is_id(std::string_view cell) {
  const std::size_t mark = cell.find_first_of("-.");
  return parse_index(cell.substr(0, mark)) &&
         (mark == std::string_view::npos || parse_index(cell.substr(mark + 1)));
}

Grid conllu::rows_of(std::span<const std::string> lines) {
  std::vector<std::string> rows(lines.begin(), lines.end());
  std::erase_if(rows, [](const std::string& line) { return line.starts_with('#'); });
  return Grid::of_columns(rows);
}

std::string_view conllu::find_item(std::string_view misc_cell, std::string_view key) {
  // Bars part the items, though some corpora have added theirs after a space.
  for (std::size_t begin = 0; begin < misc_cell.size();) {
    const std::string_view item = misc_cell.substr(begin, misc_cell.find('|', begin) - begin);
    if (item.find('=') == key.size() && name_key(item.substr(0, key.size())) == name_key(key)) {
      return item;
    }
    begin += std::min(item.find(' '), item.size()) + 1;
  }
  return {};
}

std::string conllu::column_for(const LabelSet& labels) {
  constexpr auto universal = std::to_array<std::string_view>(
      {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
       "PUNCT", "SCONJ", "SYM", "VERB", "X", "_"});
  if (labels.scheme() != Scheme::none) return std::string(span_column);
  for (int label = 0; label < labels.size(); ++label) {
    if (std::ranges::count(universal, labels.name(label)) == 0) return "xpos";
  }
  return "upos";
}

namespace {

/// The keys of MISC that have span labels after them, in the order in which they first come.
std::vector<std::string> find_span_keys(const Grid& grid) {
  constexpr std::size_t most = 16;
  std::vector<std::string> keys;
  Cells items;
  for (std::size_t row = 0; row < grid.rows().size() && keys.size() < most; ++row) {
    split_cells(grid.cell(row, conllu::misc), '|', items);
    for (const std::string_view item : items) {
      const std::string_view key = item.substr(0, item.find('='));
      if (key.empty() || key == item || !is_span_label(item.substr(key.size() + 1))) continue;
      const std::string_view name = key == "NER" ? conllu::span_column : key;
      if (std::ranges::count(keys, name) == 0) keys.emplace_back(name);
    }
  }
  return keys;
}

/// The tokens are the syntactic words. Multiword tokens and empty nodes are kept for writing back.
class ConlluReader final : public FormatReader {
 public:
  ConlluReader(Input input, const ReadOptions& options)
      : FormatReader(std::move(input), options, Format::conllu) {
    const Grid grid = conllu::rows_of(input_.sample(options.live));
    const std::vector<std::string> span_keys = find_span_keys(grid);
    const Layout usual = usual_layout(grid, span_keys);
    const std::string& label =
        options.label_column.empty() ? usual.label_column : options.label_column;
    const std::size_t word =
        column_named(options.word_column.empty() ? usual.word_column : options.word_column);
    if (!conllu::find_column(label) &&
        (label == usual.label_column || name_key(label) == conllu::span_column ||
         has_key(grid, label))) {
      key_ = name_key(label) == conllu::span_column ? conllu::span_column : label;
    }
    plan_.label = key_.empty() ? column_named(label) : conllu::misc;
    if (word == plan_.label) throw Error(at(0), "the words and labels need a column each");
    plan_.inputs = {word};
    for (std::size_t column = conllu::form; column <= conllu::feats; ++column) {
      if (column != word && column != plan_.label) plan_.inputs.push_back(column);
    }
    layout_.word_column = conllu::column_names[word];
    layout_.label_column = key_.empty() ? conllu::column_names[*plan_.label] : key_;
    layout_.input_columns = static_cast<int>(plan_.inputs.size());
    if (options.needs_labels &&
        (key_.empty() ? is_empty(grid, *plan_.label) : !has_key(grid, key_))) {
      throw Error(at(0),
                  fmt::format("the column {} holds no labels; choose another with --label-column",
                              layout_.label_column));
    }
    note_choices(grid, span_keys);
  }

 private:
  /// The model's columns, or else the form and the first column of labels that is filled in.
  Layout usual_layout(const Grid& grid, const std::vector<std::string>& span_keys) const {
    if (options_.remembered && options_.remembered->format == Format::conllu) {
      return *options_.remembered;
    }
    Layout usual{Format::conllu, "form", "upos"};
    if (!is_empty(grid, conllu::upos)) return usual;
    if (!is_empty(grid, conllu::xpos)) usual.label_column = "xpos";
    if (!span_keys.empty()) usual.label_column = span_keys.front();
    if (has_key(grid, conllu::span_column)) usual.label_column = conllu::span_column;
    return usual;
  }

  void note_choices(const Grid& grid, std::vector<std::string> others) {
    for (const std::size_t column : {conllu::xpos, conllu::upos}) {
      if (!is_empty(grid, column)) others.emplace(others.begin(), conllu::column_names[column]);
    }
    choices_ = {mention_column(layout_.word_column), mention_column(layout_.label_column)};
    for (const std::string& name : others) {
      if (name_key(name) != name_key(layout_.label_column))
        choices_.other_labels.push_back(quote(name));
    }
  }

  std::size_t column_named(std::string_view name) const {
    if (const auto column = conllu::find_column(name)) return *column;
    throw Error(at(0), fmt::format("CoNLL-U has no column {}; choose {}, or a key that misc has, "
                                   "such as ner for NER=B-PER",
                                   quote(name), list_names(conllu::column_names)));
  }

  static bool is_empty(const Grid& grid, std::size_t column) {
    return grid.share(column, [](std::string_view cell) { return cell == "_"; }) == 1;
  }

  static bool has_key(const Grid& grid, std::string_view key) {
    return grid.share(conllu::misc, [key](std::string_view cell) {
      return !conllu::find_item(cell, key).empty();
    }) > 0;
  }

  void read_into(Sentence& sentence) override {
    std::string_view line;
    while (next_row(sentence, line)) {
      if (line.front() == '#') {
        add_aside(sentence, Source::Kind::comment, line);
        continue;
      }
      split(line);
      const std::optional<std::size_t> id = parse_index(cells_[0]);
      if (!id && conllu::is_id(cells_[0])) {
        add_aside(sentence, Source::Kind::other, line);
        continue;
      }
      if (id != sentence.size() + 1) {
        throw Error(here(), fmt::format("the id is {} where {} was due; number each sentence's "
                                        "words from 1, and put a blank line between sentences",
                                        quote(cells_[0]), sentence.size() + 1));
      }
      if (!key_.empty()) {
        const std::string_view item = conllu::find_item(cells_[conllu::misc], key_);
        cells_[conllu::misc] = item.empty() ? "O" : item.substr(key_.size() + 1);
      }
      add_row(sentence, plan_, cells_, line);
    }
  }

  /// Fills cells_. A row whose tabs an editor turned into spaces gets its tabs back.
  void split(std::string_view& line) {
    split_cells(line, '\t', cells_);
    drop_empty_tail(cells_, conllu::width);
    if (cells_.size() == conllu::width) return;
    const std::size_t count = cells_.size();
    split_words(line, cells_);
    if (count > 1 || cells_.size() != conllu::width) {
      throw Error(here(), fmt::format("this row has {} of CoNLL-U's 10 cells; put tabs between "
                                      "them and _ in empty ones, or use --input columns",
                                      count));
    }
    retabbed_.clear();
    for (const std::string_view cell : cells_) retabbed_.append(cell) += '\t';
    retabbed_.pop_back();
    line = retabbed_;
  }

  ColumnPlan plan_;
  std::string key_;  ///< In MISC, if the labels are there.
  Cells cells_;
  std::string retabbed_;
};

Evidence weigh_conllu(const Sample& sample, const ReadOptions& /*options*/) {
  const auto may_start_line = [](std::string_view cell) {
    return cell.starts_with('#') || conllu::is_id(cell);
  };
  if (sample.grid.share(0, may_start_line) <= 0.9) return Evidence::none;
  const Grid rows = conllu::rows_of(sample.lines);
  const bool fits = rows.width() == conllu::width && rows.share(0, conllu::is_id) > 0.9 &&
                    !rows.holds_span_labels(conllu::misc) &&
                    (rows.rows().size() < 3 || !rows.groups_rows(0));
  return fits ? Evidence::row_shapes : Evidence::none;
}

/// Appends MISC: the cell as it was, with the span label or the confidence that the job adds.
void append_misc(const WriteJob& job, std::size_t token, std::string_view old, bool takes_label,
                 std::string& out) {
  const std::size_t start = out.size();
  const auto separate = [&] { out.append(out.size() > start ? 1 : 0, '|'); };
  std::string_view key = job.options.conllu_column;
  if (key == conllu::span_column || conllu::find_column(key)) key = "NER";
  const std::string_view item = takes_label ? conllu::find_item(old, key) : "";
  const std::size_t before = item.empty() ? old.size() : item.data() - old.data();
  if (old != "_") out += old.substr(0, before);
  if (takes_label) {
    if (item.empty()) separate();
    append_inline(item.empty() ? key : item.substr(0, key.size()), out);
    out += '=';
    append_inline(job.label(token), out);
    out += old.substr(before + item.size());
  }
  if (!job.labelling.token_confidences.empty()) {
    separate();
    out += "Confidence=";
    append_confidence(job, token, out);
  }
  if (out.size() == start) out += '_';
}

/// Appends the cells from column `first` on, of which `rest` has the old text, with the label in
/// its place.
void append_conllu_cells(const WriteJob& job, std::size_t token, std::size_t first,
                         std::string_view rest, std::size_t label_column, std::string& out) {
  for (std::size_t column = first; column < conllu::misc; ++column) {
    const std::string_view cell = rest.substr(0, rest.find('\t'));
    rest.remove_prefix(std::min(cell.size() + 1, rest.size()));
    if (column == label_column && job.has_labels()) {
      append_inline(job.label(token), out);
    } else {
      out += cell.empty() ? "_" : cell;
    }
    out += '\t';
  }
  const bool takes_label = label_column == conllu::misc && job.has_labels();
  append_misc(job, token, rest.substr(0, rest.find('\t')), takes_label, out);
}

void write_conllu(const WriteJob& job, std::string& out) {
  const Sentence& sentence = job.sentence;
  const std::size_t column = conllu::find_column(job.options.conllu_column).value_or(conllu::misc);
  if (sentence.source.format == Format::conllu && !sentence.rows.empty()) {
    const auto write_row = [&](std::size_t token) {
      append_conllu_cells(job, token, 0, sentence.rows[token], column, out);
    };
    return write_back(job, out, write_row, [](Source::Kind) {});
  }
  const std::size_t start = out.size();
  if (!write_comments(sentence.source, out) && sentence.starts_document) out += "# newdoc\n";
  if (out.find("# sent_id", start) == std::string::npos) {
    append_number(job.labelling.index + 1, out += "# sent_id = ");
    if (job.labelling.rank > 0) append_number(job.labelling.rank, out += '-');
    out += '\n';
  }
  if (out.find("# text =", start) == std::string::npos) {
    out += "# text = ";
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      if (!job.gap(token).empty()) out += ' ';
      append_inline(job.word(token), out);
    }
    out += '\n';
  }
  write_rank(job, out);
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    append_number(token + 1, out);
    append_inline(job.word(token).empty() ? "_" : job.word(token), out += '\t');
    const bool is_joined = token + 1 < sentence.size() && job.gap(token + 1).empty();
    append_conllu_cells(job, token, conllu::form + 1,
                        is_joined ? "\t\t\t\t\t\t\tSpaceAfter=No" : "", column, out += '\t');
    out += '\n';
  }
  out += '\n';
}

}  // namespace

const FormatHandler conllu_format{.weigh = weigh_conllu,
                                  .open = open_as<ConlluReader>,
                                  .write = write_conllu,
                                  .extension = ".conllu",
                                  .read_as = Format::conllu,
                                  .holds_comments = true};

}  // namespace trellis
