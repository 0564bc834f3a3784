#include <trellis/corpus/transforms/name_lists.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/corpus/formats/cells.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <optional>
#include <utility>

namespace trellis {
namespace {

constexpr std::size_t most_name_kinds = 1000;

constexpr std::string_view name_separators = "\t;,";

// Reads the rows of a table of names. Without a header, a row is just a name and its type.
class NameRows {
 public:
  // Whether the line is the table's header, which then says where the two columns are.
  bool take_header(std::string_view line) {
    if (std::exchange(is_past_header_, true)) return false;
    return std::ranges::any_of(name_separators, [&](char separator) {
      if (!split_quoted(line, separator, cells_, scratch_)) return false;
      const auto type = column_of({"type", "label", "kind", "tag"});
      const auto name = column_of({"name", "phrase", "text", "pattern", "term"});
      if (!type || (!name && type != 1)) return false;
      header_ = {separator, name.value_or(0), *type};
      return true;
    });
  }

  // The name and its type, valid until the next call.
  std::optional<std::pair<std::string_view, std::string_view>> split(std::string_view line) {
    for (const char separator : name_separators) {
      const Columns columns = header_.value_or(Columns{separator, 0, 1});
      if (!split_quoted(line, columns.separator, cells_, scratch_)) continue;
      drop_empty_tail(cells_);
      const std::size_t last = std::max(columns.name, columns.type);
      if (header_ ? cells_.size() <= last : cells_.size() != 2) continue;
      if (is_blank(cells_[columns.name]) || is_blank(cells_[columns.type])) continue;
      return std::pair(cells_[columns.name], cells_[columns.type]);
    }
    return std::nullopt;
  }

 private:
  struct Columns {
    char separator;
    std::size_t name;
    std::size_t type;
  };

  std::optional<std::size_t> column_of(std::initializer_list<std::string_view> keys) const {
    for (std::size_t column = 0; column < cells_.size(); ++column) {
      if (std::ranges::count(keys, name_key(cells_[column])) > 0) return column;
    }
    return std::nullopt;
  }

  std::optional<Columns> header_;
  bool is_past_header_ = false;
  Cells cells_;
  std::string scratch_;
};

}  // namespace

void NameLists::read(std::string_view text, std::string_view file) {
  std::string_view heading;
  NameRows rows;
  bool has_names = false;
  for_each_text_line(text, file, [&](std::string_view line, Location where) {
    if (is_remark(line) || line.find_first_not_of(",;\t ") == std::string_view::npos) return;
    if (line.size() > 2 && line.starts_with('[') && line.ends_with(']')) {
      heading = trim_blanks(line.substr(1, line.size() - 2));
      return;
    }
    if (!heading.empty() && line.find('\t') == std::string_view::npos) {
      add(heading, line, where);
    } else if (rows.take_header(line)) {
      return;
    } else if (const auto row = rows.split(line)) {
      add(row->second, row->first, where);
    } else {
      throw Error(where, fmt::format("{} is not a name and a type; put a tab between the two, or "
                                     "a heading such as [ORG] above the names",
                                     quote(line)));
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
    // The names of one of the two would never be drawn.
    for (const Kind& other : kinds_) {
      if (!std::ranges::equal(kind, other.name, {}, unicode::ascii_lower, unicode::ascii_lower)) {
        continue;
      }
      throw Error(where, fmt::format("the type {} is spelt {} elsewhere; spell them alike",
                                     quote(kind), quote(other.name)));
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
