#include <trellis/corpus/formats/format_reader.hpp>

#include <trellis/base/format.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>

namespace trellis {

FormatReader::FormatReader(Input input, const ReadOptions& options, Format format)
    : input_(std::move(input)), options_(options), layout_{format} {}

bool FormatReader::read(Sentence& sentence) {
  sentence.clear();
  sentence.columns.resize(layout_.input_columns);
  sentence.source.format = layout_.format;
  sentence.source.separator = '\t';
  read_into(sentence);
  if (sentence.size() > 0) return true;
  if (std::ranges::count(sentence.source.asides, Source::Kind::comment, &Source::Aside::kind) > 0) {
    notify(here(), "comments after the last sentence belong to none, and are left out");
  }
  return false;
}

void FormatReader::follow(const ColumnPlan& plan) {
  layout_ = plan.layout;
  choices_ = plan.choices;
  if (plan.word_prefix.empty()) return;
  notify(at(0),
         fmt::format("every word starts with {}, which is left out", quote(plan.word_prefix)));
}

void FormatReader::add_label(Sentence& sentence, std::string_view label, std::size_t line,
                             std::size_t spare) const {
  if (label.empty() && options_.needs_labels) {
    throw Error(at(line), "a word has no label; give it one, such as O");
  }
  if (const auto& names = options_.label_names; !names.empty() && parse_number(label)) {
    const std::optional<std::size_t> index = parse_index(label);
    if (!index || *index >= names.size()) {
      throw Error(at(line), fmt::format("label {} has no name; --label-names covers 0 to {}",
                                        quote(label), names.size() - 1));
    }
    return sentence.labels.push_back(names[*index]);
  }
  sentence.labels.push_back(label, spare);
}

[[gnu::flatten]] void FormatReader::add_row(Sentence& sentence, const ColumnPlan& plan,
                                            const Cells& cells, std::string_view row,
                                            std::size_t spare) const {
  const std::string_view& word = cells[plan.inputs[0]];
  const bool has_prefix = !plan.word_prefix.empty() && word.starts_with(plan.word_prefix);
  const std::size_t skipped = has_prefix ? plan.word_prefix.size() : 0;
  sentence.words().push_back({word.data() + skipped, word.size() - skipped}, spare);
  for (std::size_t column = 1; column < plan.inputs.size(); ++column) {
    sentence.columns[column].push_back(cells[plan.inputs[column]], spare);
  }
  if (plan.label) add_label(sentence, cells[*plan.label], input_.line(), spare);
  if (options_.keeps_rows) sentence.rows.push_back(row, spare);
  end_token(sentence, input_.line());
}

void FormatReader::add_aside(Sentence& sentence, Source::Kind kind, std::string_view line) const {
  if (kind == Source::Kind::document_start || line.starts_with("# newdoc") ||
      (kind == Source::Kind::comment && line.find("document_id =") != std::string_view::npos)) {
    sentence.starts_document = true;
  }
  if (!options_.keeps_rows) return;
  if (sentence.source.asides.size() == limits::sentence_tokens) {
    throw Error(
        here(),
        fmt::format("more than {} blank lines and comments go with one sentence; remove some",
                    limits::sentence_tokens));
  }
  sentence.source.asides.push_back({kind, sentence.size()});
  sentence.source.aside_lines.push_back(line);
}

bool FormatReader::next_row(Sentence& sentence, std::string_view& line) {
  while (input_.next_line(line)) {
    if (!is_blank(line)) return true;
    if (sentence.size() > 0) break;
    add_aside(sentence, Source::Kind::other, "");
  }
  return false;
}

void FormatReader::notify(Location where, std::string_view message) const {
  if (options_.notice) options_.notice(located(where, message));
}

void FormatReader::refuse_row(std::size_t line, std::string_view row, std::size_t cells,
                              std::size_t width, std::string_view remedy) const {
  throw Error(at(line),
              fmt::format("{} has {}{} where other rows have {}; {}", quote(row),
                          cells > limits::line_cells ? "over " : "",
                          counted(std::min(cells, limits::line_cells), "cell"), width, remedy));
}

void FormatReader::refuse_length(const Sentence& sentence) const {
  throw Error(at(sentence.line_of(0)),
              fmt::format("the sentence that starts here has more than {} tokens; mark where "
                          "sentences end, with blank lines or a column of ids",
                          limits::sentence_tokens));
}

}  // namespace trellis
