#pragma once

#include <trellis/base/names.hpp>

#include <cstdint>

namespace trellis {

enum class Format : std::uint8_t { text, columns, conllu, table, json, slash, crfsuite };
inline constexpr Names<Format, 7> format_names{
    "input format", {"text", "columns", "conllu", "table", "json", "slash", "crfsuite"}};

}  // namespace trellis
