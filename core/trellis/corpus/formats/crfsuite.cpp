// CRFsuite's items: on each line a label and then attributes, as name or name:value, with tabs
// between them; a blank line after each sequence. \: and \\ are the only escapes.
#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/handler.hpp>

#include <cmath>
#include <limits>

namespace trellis {
namespace {

class CrfsuiteReader final : public FormatReader {
 public:
  CrfsuiteReader(Input input, const ReadOptions& options)
      : FormatReader(std::move(input), options, Format::crfsuite) {
    layout_.label_column = "0";
    choices_.labels = mention_column("0");
  }

 private:
  void read_into(Sentence& sentence) override {
    std::string_view line;
    while (next_row(sentence, line)) {
      split_cells(line, '\t', fields_);
      if (fields_.size() > limits::line_cells) {
        throw Error(
            here(),
            fmt::format("this line has more than {} cells; give each item a line of its own",
                        limits::line_cells));
      }
      if (line.starts_with("@weight:")) {
        sentence.weight = value_of(line, unescape(fields_[0]));
        if (sentence.weight < 0) throw Error(here(), "a sequence's weight cannot be negative");
        add_aside(sentence, Source::Kind::other, line);
        continue;
      }
      // A label has no value, so a colon in one is taken as it stands.
      const std::string_view rest = unescape(fields_[0]);
      add_label(sentence, name_.append(rest), input_.line());
      add_attributes(sentence);
      if (options_.keeps_rows) sentence.rows.push_back(line);
      end_token(sentence, input_.line());
    }
  }

  /// The word is the attribute that CRFsuite's own examples give it, if there is one.
  void add_attributes(Sentence& sentence) {
    constexpr std::string_view word_key = "w[0]=";
    bool has_word = false;
    for (const std::string_view field : std::span(fields_).subspan(1)) {
      if (field.empty()) continue;
      const std::string_view rest = unescape(field);
      sentence.attributes.add(name_, rest.size() < 2 ? 1 : value_of(field, rest));
      if (!has_word && name_.starts_with(word_key) && name_.find("|w[") == std::string::npos) {
        sentence.words().push_back(std::string_view(name_).substr(word_key.size()));
        has_word = true;
      }
    }
    if (!has_word) sentence.words().push_back("");
    sentence.attributes.end_token();
  }

  /// Puts the field's name in name_, and returns the rest, from the colon on.
  std::string_view unescape(std::string_view field) {
    name_.clear();
    std::size_t offset = 0;
    for (; offset < field.size() && field[offset] != ':'; ++offset) {
      const std::string_view pair = field.substr(offset, 2);
      if (pair == "\\:" || pair == "\\\\") ++offset;
      name_ += field[offset];
    }
    return field.substr(offset);
  }

  float value_of(std::string_view field, std::string_view rest) const {
    const std::optional<double> value = parse_number(rest.substr(rest.starts_with(":+") ? 2 : 1));
    if (!value || std::abs(*value) > std::numeric_limits<float>::max()) {
      throw Error(
          here(),
          fmt::format(
              "no number follows the colon in {}; write a colon that is part of a name as \\:",
              quote(field)));
    }
    return static_cast<float>(*value);
  }

  Cells fields_;
  std::string name_;
};

/// Whether the cell is like "w[0]=the" or "length:3".
bool is_attribute(std::string_view cell) {
  const std::size_t colon = cell.rfind(':');
  if (colon != std::string_view::npos && colon > 0 && parse_number(cell.substr(colon + 1))) {
    return !parse_number(cell.substr(0, colon));
  }
  const std::string_view name = cell.substr(0, cell.find('='));
  if (name.empty() || name.size() == cell.size()) return false;
  // Morphological features have an equals sign too, after a capitalised word: Case=Nom.
  return name[0] < 'A' || name[0] > 'Z' ||
         name.find_first_of("0123456789[") != std::string_view::npos;
}

Evidence weigh_crfsuite(const Sample& sample, const ReadOptions& /*options*/) {
  const Grid& grid = sample.grid;
  if (grid.separator() != '\t' || grid.counts_rows(0)) return Evidence::none;
  const bool is_ragged =
      grid.width() > 3 && grid.regularity() < 0.5 && !grid.holds_span_labels(grid.width() - 1);
  return is_ragged || grid.share_of_cells(1, is_attribute) > 0.5 ? Evidence::cell_shapes
                                                                 : Evidence::none;
}

void append_item_name(std::string_view name, std::string& out) {
  for (const char byte : name) {
    if (byte == ':' || byte == '\\') out += '\\';
    out += inline_byte(byte);
  }
}

void write_crfsuite(const WriteJob& job, std::string& out) {
  const Sentence& sentence = job.sentence;
  const Attributes& attributes = sentence.attributes;
  if (sentence.weight != 1) {
    append_number(sentence.weight, out += "@weight:");
    out += '\n';
  }
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    if (job.has_labels()) append_item_name(job.label(token), out);
    if (sentence.source.format != Format::crfsuite) {
      append_item_name(job.word(token), out += "\tw[0]=");
    }
    for (std::size_t column = 1; column < sentence.columns.size(); ++column) {
      append_number(column, out += "\tcolumn");
      append_item_name(sentence.columns[column][token], out += '=');
    }
    const Range range = attributes.empty() ? Range{} : attributes.of(token);
    for (std::size_t index = range.begin; index < range.end; ++index) {
      append_item_name(attributes.names[index], out += '\t');
      if (attributes.values[index] != 1) append_number(attributes.values[index], out += ':');
    }
    out += '\n';
  }
  out += '\n';
}

}  // namespace

const FormatHandler crfsuite_format{.weigh = weigh_crfsuite,
                                    .open = open_as<CrfsuiteReader>,
                                    .write = write_crfsuite,
                                    .read_as = Format::crfsuite,
                                    .holds_columns = true};

}  // namespace trellis
