#include <trellis/corpus/transforms/name_lists.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/corpus/formats/cells.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

constexpr std::size_t most_name_kinds = 1000;

bool names_column_of_types(std::string_view cell) {
  const std::string key = name_key(cell);
  return key == "type" || key == "label" || key == "kind" || key == "tag";
}

// The name and its kind, under whichever separator gives just those two.
bool split_name_row(std::string_view line, Cells& cells, std::string& scratch) {
  return std::ranges::any_of(std::string_view("\t;,"), [&](char separator) {
    if (!split_quoted(line, separator, cells, scratch)) return false;
    drop_empty_tail(cells);
    return cells.size() == 2 && !is_blank(cells[0]);
  });
}

}  // namespace

void NameLists::read(std::string_view text, std::string_view file) {
  std::string_view heading;
  Cells cells;
  std::string scratch;
  bool is_first_row = true;
  bool has_names = false;
  for_each_text_line(text, file, [&](std::string_view line, Location where) {
    if (is_remark(line) || line.find_first_not_of(",;\t ") == std::string_view::npos) return;
    if (line.size() > 2 && line.starts_with('[') && line.ends_with(']')) {
      heading = trim_blanks(line.substr(1, line.size() - 2));
      return;
    }
    if (!heading.empty() && line.find('\t') == std::string_view::npos) {
      add(heading, line, where);
    } else if (!split_name_row(line, cells, scratch)) {
      throw Error(where, fmt::format("{} has no type; put a tab and the type after it, or a "
                                     "heading such as [ORG] above it",
                                     quote(line)));
    } else if (std::exchange(is_first_row, false) && names_column_of_types(cells[1])) {
      return;
    } else {
      add(cells[1], cells[0], where);
    }
    has_names = true;
  });
  if (!has_names) throw Error({file}, "there are no names in it");
}

void NameLists::add(std::string_view kind, std::string_view text, Location where) {
  if (kind.starts_with('/') || kind.find_first_of(" \t,{}|") != std::string_view::npos) {
    throw Error(where, fmt::format("{} cannot be a type, which is one word, as in ORG or ORG/club",
                                   quote(kind)));
  }
  Entry entry{.text = std::string(text), .name = {0, text.size()}};
  if (const std::size_t open = text.find('{'); open != std::string_view::npos) {
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos || is_blank(text.substr(open + 1, close - open - 1))) {
      throw Error(where, "braces go around the name, as in: the {Netherlands}");
    }
    entry.text.erase(close, 1).erase(open, 1);
    entry.name = {open, close - 1};
  }
  auto found = std::ranges::find(kinds_, kind, &Kind::name);
  if (found == kinds_.end()) {
    if (kinds_.size() == most_name_kinds) {
      throw Error(where, fmt::format("there are more than {} types; the name goes in the first "
                                     "column, and its type in the second",
                                     most_name_kinds));
    }
    found = kinds_.insert(found, {.name = std::string(kind)});
  }
  found->entries.push_back(std::move(entry));
}

std::vector<NameLists::Name> NameLists::names_of(std::string_view kind) const {
  std::vector<Name> names;
  for (const Kind& listed : kinds_) {
    if (listed.name != kind && listed.type() != kind) continue;
    for (const Entry& entry : listed.entries) names.push_back({&entry, listed.type()});
  }
  return names;
}

}  // namespace trellis
