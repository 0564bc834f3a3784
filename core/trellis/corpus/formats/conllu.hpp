#pragma once

#include <trellis/corpus/formats/grid/grid.hpp>
#include <trellis/labels/labels.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// The columns of CoNLL-U: https://universaldependencies.org/format.html
namespace trellis::conllu {

inline constexpr std::array<std::string_view, 10> column_names{
    "id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"};
inline constexpr std::size_t width = column_names.size();
inline constexpr std::size_t form = 1, upos = 3, xpos = 4, feats = 5, head = 6, deprel = 7,
                             misc = 9;

/// The format has no column for spans. By custom their labels go in MISC after a key, which users
/// choose as if it were a column. This one is written as NER=.
inline constexpr std::string_view span_column = "ner";

/// The column with that name or number.
std::optional<std::size_t> find_column(std::string_view name);

/// The column that suits labels which were not learnt from one.
std::string column_for(const LabelSet& labels);

/// Whether the cell is the id of a word (3), a multiword token (3-4) or an empty node (4.1).
bool is_id(std::string_view cell);

/// The lines that are not comments. Here, unlike in columns, any line that starts with # is one.
Grid rows_of(std::span<const std::string> lines);

/// The item of a MISC cell that has the key, in any letter case; empty if there is none.
std::string_view find_item(std::string_view misc_cell, std::string_view key);

}  // namespace trellis::conllu
