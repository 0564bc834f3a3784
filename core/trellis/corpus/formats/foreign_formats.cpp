#include <trellis/corpus/formats/foreign_formats.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/corpus/formats/cells.hpp>

#include <algorithm>
#include <array>
#include <set>

namespace trellis {
namespace {

struct ForeignFormat {
  std::string_view opening;
  std::string_view name;
  std::string_view way_out;
};

constexpr std::string_view as_json_lines =
    "save it as JSON Lines, as pandas does with to_json(path, orient=\"records\", lines=True)";

constexpr auto binary_formats = std::to_array<ForeignFormat>({
    {"\x1f\x8b", "compressed with gzip", "unpack it first, with gunzip"},
    {"BZh", "compressed with bzip2", "unpack it first, with bunzip2"},
    {"\xfd\x37zXZ", "compressed with xz", "unpack it first, with unxz"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd", "unpack it first, with unzstd"},
    {"PK\x03\x04", "a zip archive, as an Excel workbook (xlsx) or a Word document is",
     "save the sheet as CSV UTF-8 or the document as text, or unzip the archive"},
    {"\xd0\xcf\x11\xe0", "an Excel workbook (xls) or another Office file", "save it as CSV UTF-8"},
    {"PAR1", "a Parquet file", as_json_lines},
    {"ARROW1", "an Arrow file", as_json_lines},
    {"\xff\xff\xff\xff", "an Arrow file", as_json_lines},
    {"\x80\x04\x95", "a Python pickle", as_json_lines},
    {"\x80\x05\x95", "a Python pickle", as_json_lines},
    {"\x78\x9c", "compressed with zlib, as spaCy's DocBin (.spacy) is",
     "write each Doc's to_json() on a line of its own"},
    {"SQLite format 3", "an SQLite database", "export the annotations as JSON Lines"},
    {"%PDF", "a PDF document", "take its text out first, as pdftotext does"},
});

constexpr auto text_formats = std::to_array<ForeignFormat>({
    {"version https://git-lfs", "a Git LFS pointer", "fetch the file itself with git lfs pull"},
    {"#begin document", "CoNLL-2012, whose spans are brackets",
     "spell its spans as B- and I- labels"},
    {"{\\rtf", "rich text (RTF)", "save it as plain text"},
});

constexpr ForeignFormat pubtator{"", "PubTator", "convert it to brat or CoNLL, as bconv does"};
constexpr ForeignFormat bioc{"", "BioC XML", pubtator.way_out};
constexpr ForeignFormat uima{"", "UIMA XMI", "export the documents as WebAnno TSV 3"};
constexpr ForeignFormat trees{"", "Penn Treebank trees",
                              "write each tree's leaves as word/TAG, as NLTK's Tree.pos() gives"};
constexpr ForeignFormat labels_alone{
    "", "labels without their words",
    "put the two files side by side, as paste seq.in seq.out does"};
constexpr ForeignFormat python{"", "Python and not JSON", "write the list out with json.dump()"};

[[noreturn]] void refuse_foreign(const ForeignFormat& format, std::string_view file) {
  throw Error({file}, fmt::format("this is {}, which Trellis does not read; {}", format.name,
                                  format.way_out));
}

/// As "(S (NP" and "( (S" do, and a row whose word is a bracket does not.
bool opens_tree(std::string_view line, std::string_view next) {
  if (!line.starts_with('(')) return false;
  line = trim_blanks(line.substr(1));
  if (line.starts_with('(')) line.remove_prefix(1);
  const std::string_view name = take_field(line);
  const std::string_view rest = trim_blanks(is_blank(line) ? next : line);
  return !name.empty() && name[0] >= 'A' && name[0] <= 'Z' && !has_lower_case(name) &&
         rest.size() > 1 && rest[0] == '(' && rest[1] >= 'A' && rest[1] <= 'Z';
}

/// Whether each line has a sentence's labels, and so as many as no other line need have.
bool holds_only_labels(std::span<const std::string> lines) {
  std::set<std::size_t> lengths;
  Cells cells;
  for (const std::string& line : lines) {
    split_words(line, cells);
    if (!std::ranges::all_of(cells, is_span_label)) return false;
    if (!cells.empty()) lengths.insert(cells.size());
  }
  return lengths.size() > 2;
}

}  // namespace

void refuse_binary_format(std::string_view opening, std::string_view file) {
  for (const ForeignFormat& format : binary_formats) {
    if (opening.starts_with(format.opening)) refuse_foreign(format, file);
  }
}

void refuse_text_format(std::span<const std::string> lines, std::string_view file) {
  constexpr std::size_t most_lines = 8;
  while (!lines.empty() && is_blank(lines.front())) lines = lines.subspan(1);
  if (lines.empty()) return;
  const std::string_view first = trim_blanks(lines[0]);
  for (const ForeignFormat& format : text_formats) {
    if (first.starts_with(format.opening)) refuse_foreign(format, file);
  }
  if (const std::size_t bar = first.find("|t|");
      bar != std::string_view::npos && serial_number(first.substr(0, bar))) {
    refuse_foreign(pubtator, file);
  }
  if (opens_tree(first, lines.size() > 1 ? std::string_view(lines[1]) : "")) {
    refuse_foreign(trees, file);
  }
  if (first.starts_with("TRAIN_DATA") || first.starts_with("[(\"") || first.starts_with("[('")) {
    refuse_foreign(python, file);
  }
  if (holds_only_labels(lines)) refuse_foreign(labels_alone, file);
  if (!first.starts_with('<')) return;
  for (const std::string& line : lines.first(std::min(lines.size(), most_lines))) {
    const auto has = [&line](const char* part) { return line.find(part) != std::string::npos; };
    if (has("<xmi:XMI")) refuse_foreign(uima, file);
    if (has("BioC.dtd") || has("<infon ")) refuse_foreign(bioc, file);
  }
}

}  // namespace trellis
