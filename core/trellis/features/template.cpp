#include <trellis/features/template.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/base/names.hpp>

#include <algorithm>
#include <charconv>
#include <utility>

namespace trellis {
namespace {

constexpr Names<Transform::Kind, 6> transform_names{
    "transform", {"lower", "shape", "capital", "cluster", "prefix", "suffix"}};
constexpr std::array<std::string_view, 4> macro_names{"x", "list", "value", "attributes"};

// The first `wanted` that is not in a transform's argument, which runs from (" to ").
std::size_t find_unquoted(std::string_view text, char wanted, std::size_t from) {
  for (; from < text.size() && text[from] != wanted; ++from) {
    if (text[from] != '"' || from == 0 || text[from - 1] != '(') continue;
    const std::size_t end = text.find("\")", from + 1);
    if (end != std::string_view::npos) from = end;
  }
  return from;
}

// Removes and returns the text up to the next `separator`.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, find_unquoted(text, separator, 0));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return trim_blanks(part);
}

int parse_integer(std::string_view text, std::string_view what, int least, int greatest) {
  if (text.starts_with('+')) text.remove_prefix(1);
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < least ||
      value > greatest) {
    throw Error(fmt::format("{} must be a number from {} to {}, not {}", what, least, greatest,
                            quote(text)));
  }
  return value;
}

Transform parse_transform(std::string_view text, ComputedTransforms* computed) {
  const int index = computed != nullptr ? computed->add(text) : -1;
  if (index >= 0) return {Transform::Kind::computed, index};
  const std::size_t digits = std::min(text.find_first_of("0123456789"), text.size());
  Transform transform{transform_names.parse(text.substr(0, digits))};
  if (transform.kind == Transform::Kind::prefix || transform.kind == Transform::Kind::suffix) {
    transform.argument =
        parse_integer(text.substr(digits), "the length in prefix3 or suffix3", 1, 100);
  } else if (digits < text.size()) {
    throw Error(fmt::format("the transform {} takes no length", quote(text)));
  }
  return transform;
}

// `last_column` is set by a range of columns, as in %value[0,1-50].
Cell parse_cell(std::string_view macro, std::string_view arguments, int& last_column,
                ComputedTransforms* computed) {
  const auto found = std::ranges::find(macro_names, macro);
  if (found == macro_names.end()) {
    throw Error(
        fmt::format("unknown macro {}; there are %x, %list, %value and %attributes, in lower case",
                    quote(fmt::format("%{}", macro))));
  }
  Cell cell{static_cast<Cell::Kind>(found - macro_names.begin())};
  cell.row = parse_integer(take_until(arguments, ','), "the row", -limits::template_reach,
                           limits::template_reach);
  if (cell.kind == Cell::Kind::list) {
    cell.list = take_until(arguments, ',');
    if (cell.list.empty()) {
      throw Error("%list needs a row and a list's name, as in %list[0,cities]");
    }
  } else if (cell.kind == Cell::Kind::number) {
    cell.column = parse_integer(take_until(arguments, '-'), "the column", 0, limits::columns);
    const std::string_view last = take_until(arguments, ',');
    if (!last.empty()) {
      last_column = parse_integer(last, "the last column", cell.column, limits::columns);
    }
  } else if (cell.kind == Cell::Kind::text) {
    cell.column = parse_integer(take_until(arguments, '|'), "the column", 0, limits::columns);
    while (!arguments.empty() && cell.transforms.size() < limits::template_cells) {
      cell.transforms.push_back(parse_transform(take_until(arguments, '|'), computed));
    }
  }
  if (!arguments.empty())
    throw Error(fmt::format("%{} has no use for {}", macro, quote(arguments)));
  return cell;
}

TemplateLine parse_cells(std::string_view text, int& last_column, ComputedTransforms* computed) {
  TemplateLine line{.source = std::string(text), .literals = {""}};
  while (!text.empty()) {
    const std::size_t open = text[0] == '%' ? text.find_first_of("[%", 1) : std::string_view::npos;
    if (open == std::string_view::npos || text[open] != '[') {
      if (text.starts_with("%x")) throw Error("%x needs a row and a column, as in %x[-1,0]");
      line.literals.back() += text[0];
      text.remove_prefix(1);
      continue;
    }
    const std::size_t close = find_unquoted(text, ']', open);
    if (close == text.size()) throw Error("a [ is never closed");
    if (line.cells.size() == limits::template_cells) {
      throw Error(fmt::format("a line may read at most {} cells", limits::template_cells));
    }
    line.cells.push_back(parse_cell(trim_blanks(text.substr(1, open - 1)),
                                    text.substr(open + 1, close - open - 1), last_column,
                                    computed));
    line.literals.emplace_back();
    text.remove_prefix(close + 1);
  }
  return line;
}

// A line with %value stands for one feature for each column, named after the column.
void add_expanded(const TemplateLine& line, int last_column, std::vector<TemplateLine>& lines) {
  const auto is_real = [](const Cell& cell) {
    return cell.kind == Cell::Kind::number || cell.kind == Cell::Kind::attributes;
  };
  if (std::ranges::count_if(line.cells, is_real) > 1) {
    throw Error("a line may have only one %value or %attributes");
  }
  const std::size_t at =
      std::ranges::find(line.cells, Cell::Kind::number, &Cell::kind) - line.cells.begin();
  const bool has_number = at < line.cells.size();
  const int count = has_number ? std::max(1, last_column + 1 - line.cells[at].column) : 1;
  if (lines.size() + count > limits::template_lines) {
    throw Error(fmt::format("a template may have at most {} lines", limits::template_lines));
  }
  for (int step = 0; step < count; ++step) {
    TemplateLine& added = lines.emplace_back(line);
    if (has_number) added.literals[at] += fmt::format("column{}", added.cells[at].column += step);
    for (const std::string& literal : added.literals) {
      added.seed = hash_combine(added.seed, hash_bytes(literal));
    }
  }
}

void add_template_line(std::string_view text, std::size_t number, Template& result) {
  constexpr std::size_t longest = 1000;
  if (text[0] == '#') return;
  if (text.size() > longest) throw Error(fmt::format("a line may have at most {} bytes", longest));
  if (text[0] != 'U' && text[0] != 'B') {
    throw Error(
        fmt::format("{} is of no known kind: a line begins with a capital U (a feature of one "
                    "label), a capital B (of two) or # (a comment)",
                    quote(text)));
  }
  int last_column = 0;
  TemplateLine line = parse_cells(text, last_column, result.computed.get());
  line.number = number;
  if (text[0] == 'B' && line.cells.empty()) {
    result.has_transitions = true;
  } else {
    add_expanded(line, last_column, text[0] == 'U' ? result.nodes : result.edges);
  }
}

template <typename Test>
const TemplateLine* first_line_with(const Template& features, const Test& test) {
  for (const auto* lines : {&features.nodes, &features.edges}) {
    for (const TemplateLine& line : *lines) {
      if (std::ranges::any_of(line.cells, test)) return &line;
    }
  }
  return nullptr;
}

}  // namespace

bool TemplateLine::reads(Cell::Kind kind) const {
  return std::ranges::find(cells, kind, &Cell::kind) != cells.end();
}

Template Template::parse(std::string text, std::string name,
                         std::shared_ptr<ComputedTransforms> computed) {
  Template result{
      .name = std::move(name), .text = std::move(text), .computed = std::move(computed)};
  for_each_text_line(result.text, result.name, [&](std::string_view line, Location where) {
    try {
      add_template_line(line, where.line, result);
    } catch (const Error& error) {
      throw Error(where, error.what());
    }
  });
  return result;
}

const TemplateLine* Template::line_reading_past(std::size_t count) const {
  return first_line_with(
      *this, [count](const Cell& cell) { return std::cmp_greater_equal(cell.column, count); });
}

const TemplateLine* Template::line_reading(Cell::Kind kind) const {
  return first_line_with(*this, [kind](const Cell& cell) { return cell.kind == kind; });
}

bool Cell::reads_clusters() const {
  return std::ranges::count(transforms, Transform{Transform::Kind::cluster}) > 0;
}

bool Template::reads_clusters() const {
  return first_line_with(*this, &Cell::reads_clusters) != nullptr;
}

}  // namespace trellis
