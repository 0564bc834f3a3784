// brat's standoff: a .ann file has a line for each annotation of the .txt file beside it, such as
// "T1<tab>PER 0 9<tab>Mira Kask". https://brat.nlplab.org/standoff.html
#include <trellis/base/format.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/formats/records/record_reader.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace trellis {
namespace {

/// Whether the line starts with an id: of a span (T), or of a relation, event, attribute or note.
bool is_brat_line(std::string_view line) {
  const std::string_view id = take_field(line);
  if (line.empty() || id.empty()) return false;
  return id == "*" ||
         (std::string_view("TREAMN#").find(id[0]) != std::string_view::npos && serial_number(id));
}

/// The pieces of a span, of which a discontinuous one has several; none if the line is no span.
std::vector<CharacterSpan> parse_brat_span(std::string_view line) {
  if (!take_field(line).starts_with('T')) return {};
  const std::string type(take_field(line));
  const std::size_t tab = line.find('\t');
  Cells ranges;
  split_cells(line.substr(0, tab), ';', ranges);
  std::vector<CharacterSpan> pieces;
  for (std::string_view range : ranges) {
    const std::optional<std::size_t> begin = parse_index(take_field(range));
    const std::optional<std::size_t> end = parse_index(take_field(range));
    if (!begin || !end) return {};
    pieces.push_back({*begin, *end, type});
    // An editor may have turned the tab before the text into spaces.
    if (!range.empty()) break;
  }
  if (pieces.size() == 1 && tab != std::string_view::npos) {
    pieces[0].text = trim_blanks(line.substr(tab + 1));
  }
  return pieces;
}

class BratReader final : public RecordReader {
 public:
  BratReader(Input input, const ReadOptions& options)
      : RecordReader(std::move(input), options, format_names.parse("brat")) {
    choices_ = {"the .txt file", "its spans"};
  }

 private:
  bool parse_more(std::deque<Record>& records) override {
    if (std::exchange(is_read_, true)) return false;
    if (!options_.annotated_text) {
      throw Error(at(0),
                  "these are brat's annotations, without their text; give the .ann file together "
                  "with the .txt file of the same name");
    }
    Record& record = records.emplace_back(Record{.is_labelled = true});
    AnnotatedText& annotated = record.annotated;
    std::vector<bool> is_later_piece;
    for (std::string_view line; input_.next_line(line);) {
      line = trim_blanks(line);
      if (line.empty()) continue;
      const std::vector<CharacterSpan> pieces = parse_brat_span(line);
      if (pieces.empty() && (line[0] == 'T' || !is_brat_line(line))) {
        throw Error(here(), fmt::format("{} is not an annotation; write one as T1, a tab, "
                                        "PER 0 9, a tab and its text",
                                        quote(line)));
      }
      record.review.has_relations |= line[0] == 'R' || line[0] == 'E';
      for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        annotated.spans.emplace_back(pieces[piece]).line = input_.line();
        is_later_piece.push_back(piece > 0);
      }
    }
    read_text(annotated);
    join_pieces(annotated, is_later_piece);
    return true;
  }

  /// Offsets count every character that the text had when it was annotated. Its line ends and its
  /// byte order mark may have changed since, as Git and editors change them: the quotes tell.
  void read_text(AnnotatedText& annotated) const {
    Input file(options_.annotated_text, "the text of " + input_.name());
    const std::string text(file.whole());
    std::string with_lf;
    std::string with_crlf;
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
      if (text.compare(offset, 2, "\r\n") == 0) continue;
      with_lf += text[offset];
      with_crlf += text[offset] == '\n' ? std::string("\r\n") : std::string(1, text[offset]);
    }
    std::pair<std::size_t, std::string> best{SIZE_MAX, ""};
    for (const char* mark : {"", " "}) {
      for (const std::string_view body :
           std::array<std::string_view, 3>{text, with_lf, with_crlf}) {
        if (best.first == 0 || (*mark != 0 && !file.had_byte_order_mark())) break;
        (annotated.text = mark) += body;
        const std::size_t misquoted = count_misquoted(annotated);
        if (misquoted < best.first) best = {misquoted, annotated.text};
      }
    }
    annotated.text = std::move(best.second);
  }

  /// brat also cuts a span at each line end, and such a span is whole.
  void join_pieces(AnnotatedText& annotated, const std::vector<bool>& is_later_piece) const {
    if (std::ranges::count(is_later_piece, true) == 0) return;
    std::vector<std::size_t> inked{0};  // For each offset, the characters before it that show.
    for (std::size_t offset = 0; offset < annotated.text.size();) {
      inked.push_back(inked.back() + (unicode::next(annotated.text, offset) > ' ' ? 1 : 0));
    }
    std::vector<CharacterSpan> spans;
    for (std::size_t index = 0; index < annotated.spans.size(); ++index) {
      const CharacterSpan& piece = annotated.spans[index];
      if (is_later_piece[index] && spans.back().end <= piece.begin && piece.begin < inked.size() &&
          inked[spans.back().end] == inked[piece.begin]) {
        spans.back().end = piece.end;
        continue;
      }
      if (is_later_piece[index] && !options_.is_for_tagging()) {
        report_span_fault(at(piece.line), options_,
                          fmt::format("this {} span is discontinuous", quote(piece.type)),
                          "make a span of each piece");
      }
      spans.push_back(piece);
    }
    annotated.spans = std::move(spans);
  }

  bool is_read_ = false;
};

Evidence weigh_brat(const Sample& sample, const ReadOptions& /*options*/) {
  std::size_t spans = 0;
  std::size_t strays = 0;
  for (const std::string& line : sample.lines) {
    if (is_blank(line)) continue;
    const bool has_id = is_brat_line(line);
    spans += has_id && !parse_brat_span(line).empty() ? 1 : 0;
    strays += has_id ? 0 : 1;
  }
  return spans > strays ? Evidence::signature : Evidence::none;
}

}  // namespace

const FormatHandler brat_format{.weigh = weigh_brat, .open = open_as<BratReader>};

}  // namespace trellis
