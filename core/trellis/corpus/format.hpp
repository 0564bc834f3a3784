#pragma once

#include <trellis/base/names.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

// The one table of formats. To add one, define its FormatHandler in formats/, and list it here.
namespace trellis {

struct FormatHandler;
extern const FormatHandler text_format, pretty_format, columns_format, conllu_format, table_format,
    json_format, slash_format, crfsuite_format, huggingface_format, doccano_format, rows_format,
    brat_format, webanno_format, xml_format, redacted_format;

struct FormatRow {
  std::string_view name;  ///< Model files record it, so it never changes.
  const FormatHandler* handler;
  bool is_input = true;
  bool is_output = true;
};

inline constexpr auto format_table = std::to_array<FormatRow>({
    {.name = "text", .handler = &text_format, .is_output = false},
    {.name = "pretty", .handler = &pretty_format, .is_input = false},
    {.name = "columns", .handler = &columns_format},
    {.name = "conllu", .handler = &conllu_format},
    {.name = "table", .handler = &table_format},
    {.name = "json", .handler = &json_format},
    {.name = "slash", .handler = &slash_format},
    {.name = "crfsuite", .handler = &crfsuite_format},
    {.name = "huggingface", .handler = &huggingface_format, .is_input = false},
    {.name = "doccano", .handler = &doccano_format, .is_input = false},
    {.name = "redacted", .handler = &redacted_format, .is_input = false},
    {.name = "rows", .handler = &rows_format, .is_output = false},
    {.name = "brat", .handler = &brat_format, .is_output = false},
    {.name = "webanno", .handler = &webanno_format, .is_output = false},
    {.name = "xml", .handler = &xml_format, .is_output = false},
});

/// An index among the table's inputs, or its outputs. Later rows need no name here: they are found
/// with format_names.parse() and output_names.parse().
enum class Format : std::uint8_t { text, columns, conllu, table, json, slash, crfsuite };
enum class Output : std::uint8_t {
  pretty,
  columns,
  conllu,
  table,
  json,
  slash,
  crfsuite,
  huggingface,
  doccano,
  redacted
};

template <typename Enum, bool FormatRow::* Use>
consteval auto names_of_formats(std::string_view what) {
  Names<Enum, std::ranges::count(format_table, true, Use)> result{what};
  auto next = result.names.begin();
  for (const FormatRow& row : format_table) {
    if (row.*Use) *next++ = row.name;
  }
  return result;
}

inline constexpr auto format_names = names_of_formats<Format, &FormatRow::is_input>("input format");
inline constexpr auto output_names =
    names_of_formats<Output, &FormatRow::is_output>("output format");

}  // namespace trellis
