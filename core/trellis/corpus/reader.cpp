// Recognising a format. JSON is known by its first characters, and the rest by a sample of lines,
// from the most particular format to the least: what is none of the others is columns or raw text.
#include <trellis/corpus/conllu.hpp>
#include <trellis/corpus/format_reader.hpp>
#include <trellis/corpus/table_shape.hpp>

#include <algorithm>

namespace trellis {
namespace {

/// Nothing, if more of the text is needed to tell.
std::optional<bool> starts_as_json(std::string_view text) {
  constexpr std::string_view white_space = " \t\r\n";
  const std::size_t first = text.find_first_not_of(white_space);
  if (first == std::string_view::npos) return std::nullopt;
  if (text[first] != '{' && text[first] != '[') return false;
  const std::size_t second = text.find_first_not_of(white_space, first + 1);
  if (second == std::string_view::npos) return std::nullopt;
  const std::string_view followers = text[first] == '{' ? "\"'}" : "{\"]";
  return followers.find(text[second]) != std::string_view::npos || text.substr(first, 2) == "[[";
}

bool is_json_input(Input& input) {
  constexpr std::size_t furthest = 4096;
  std::optional<bool> answer;
  do {
    answer = starts_as_json(input.bytes().substr(0, furthest));
  } while (!answer && input.bytes().size() < furthest && input.fill());
  return answer.value_or(false);
}

/// The share of all cells from column `first` on that pass the test.
template <typename Test>
double share_of_cells(const Grid& grid, std::size_t first, Test test) {
  double passed = 0;
  double count = 0;
  for (const auto& row : grid.rows()) {
    for (std::size_t column = first; column < row.size(); ++column, ++count) {
      passed += test(row[column]) ? 1 : 0;
    }
  }
  return count == 0 ? 0 : passed / count;
}

bool looks_like_items(const Grid& grid) {
  // Morphological features have an equals sign too, but start with a capital: Case=Nom.
  const auto is_attribute = [](std::string_view cell) {
    const std::size_t colon = cell.rfind(':');
    if (colon != std::string_view::npos && colon > 0 && parse_number(cell.substr(colon + 1))) {
      return !parse_number(cell.substr(0, colon));
    }
    const std::size_t equals = cell.find('=');
    return equals != std::string_view::npos && equals > 0 &&
           (cell[0] < 'A' || cell[0] > 'Z' ||
            std::min(cell.find_first_of("0123456789["), equals) < equals);
  };
  if (grid.separator() != '\t' || grid.counts_rows(0)) return false;
  return share_of_cells(grid, 1, is_attribute) > 0.5 ||
         (grid.width() > 3 && grid.regularity() < 0.5 && !grid.holds_span_labels(grid.width() - 1));
}

bool looks_like_slashes(Sample sample) {
  const auto is_tagged = [](std::string_view item) {
    return item.size() > 2 && item.substr(1, item.size() - 2).find('/') != std::string_view::npos;
  };
  return share_of_cells(Grid(sample, ' '), 0, is_tagged) > 0.6;
}

bool looks_like_prose(const Grid& grid) {
  if (grid.separator() == '\t' || grid.rows().empty()) return false;
  std::size_t full_stops = 0;
  std::size_t labelled = 0;
  for (const auto& row : grid.rows()) {
    const char last = row.back().back();
    full_stops += row[0].size() < row.back().size() || row.size() > 3
                      ? (last == '.' || last == '!' || last == '?' ? 1 : 0)
                      : 0;
    labelled += is_span_label(row.back()) ? 1 : 0;
  }
  const std::size_t half = grid.rows().size() / 2;
  return labelled <= half && (grid.regularity() < 0.5 || full_stops > half);
}

Format recognise_format(Sample sample, const ReadOptions& options) {
  const Grid grid = Grid::of_columns(sample);
  if (grid.width() == conllu::width && grid.share(0, conllu::is_id) > 0.9 &&
      !grid.holds_span_labels(conllu::misc) && (grid.rows().size() < 3 || !grid.groups_rows(0))) {
    return Format::conllu;
  }
  if (looks_like_items(grid)) return Format::crfsuite;
  if (looks_like_slashes(sample)) return Format::slash;
  if (find_table(sample, options)) return Format::table;
  return looks_like_prose(grid) ? Format::text : Format::columns;
}

/// Says so if raw text looks like a corpus, going by what has arrived: it never waits for more.
void doubt_text(Input& input, const ReadOptions& options) {
  if (!options.notice || !input.fill()) return;
  Format format = Format::json;
  if (!starts_as_json(input.bytes()).value_or(false)) {
    const std::vector<std::string> sample = Input(bytes_of(input.bytes()), "").sample(false);
    format = recognise_format(sample, options);
    const Grid grid = Grid::of_columns(sample);
    const auto is_tag = [](std::string_view cell) {
      return is_span_label(cell) || std::ranges::none_of(cell, [](unsigned char byte) {
               return byte >= 'a' || (byte >= '0' && byte <= '9');
             });
    };
    const bool is_labelled = grid.width() > 1 && grid.share(grid.width() - 1, is_tag) > 0.9;
    const bool is_tabbed = grid.width() > 1 && grid.separator() == '\t';
    const bool is_word_list = grid.width() == 1 && grid.rows().size() >= 5;
    if (format == Format::columns && !is_labelled && !is_tabbed && !is_word_list) return;
  }
  if (format == Format::text) return;
  options.notice(located(
      {input.name()},
      concat("reading this as raw text, though it looks like ", format_names[format],
             "; if it is, add --input ", format_names[format], ", and if not, --input text")));
}

}  // namespace

ByteSource bytes_of(std::string_view text) {
  return [text](std::span<char> buffer) mutable {
    const std::size_t count = text.copy(buffer.data(), buffer.size());
    text.remove_prefix(count);
    return count;
  };
}

std::unique_ptr<Reader> open_reader(ByteSource source, std::string name,
                                    const ReadOptions& options) {
  Input input(std::move(source), std::move(name));
  std::optional<Format> format = options.format;
  if (!format && options.assumes_text) {
    doubt_text(input, options);
    format = Format::text;
  }
  if (!format && is_json_input(input)) format = Format::json;
  std::vector<std::string> sample;
  if (!format || format == Format::columns || format == Format::conllu || format == Format::table) {
    sample = input.sample(options.live);
  }
  switch (format ? *format : recognise_format(sample, options)) {
    case Format::text:
      return open_text(std::move(input), options);
    case Format::conllu:
      return open_conllu(std::move(input), sample, options);
    case Format::table:
      return open_table(std::move(input), sample, options);
    case Format::json:
      return open_json(std::move(input), options);
    case Format::slash:
      return open_slash(std::move(input), options);
    case Format::crfsuite:
      return open_crfsuite(std::move(input), options);
    case Format::columns:
      break;
  }
  return open_columns(std::move(input), sample, options);
}

}  // namespace trellis
