#include <doctest/doctest.h>
#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/cells.hpp>

#include <utility>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

namespace {

const ReadOptions as_text{.format = Format::text, .needs_labels = false};

/// Gives `text`, and then fails the test where a pipe would wait.
ByteSource then_silence(std::string_view text) {
  return [source = bytes_of(text)](std::span<char> buffer) {
    const std::size_t count = source(buffer);
    CHECK(count > 0);
    return count;
  };
}

}  // namespace

TEST_CASE("every format reads the same with any line end, a byte order mark, and in any pieces") {
  const std::vector<std::string> files{
      "Zoë\tB-PER\n😀\tO\n\nGo\tO\n",
      "sentence;word;tag\n1;Zoë;B-PER\n1;😀;O\n2;Go;O\n",
      "Zoë/B-PER 😀/O\nGo/O\n",
      "B-PER\tw[0]=Zoë\nO\tw[0]=😀\n\nO\tw[0]=Go\n",
      "{\"tokens\":[\"Zoë\",\"😀\"],\"tags\":[\"B-PER\",\"O\"]}\n{\"text\":\"Go\",\"label\":[]}\n",
      replace_all("1\tZoë\t_\tB-PER…\n2\t😀\t_\tO…\n\n1\tGo\t_\tO…\n", "…", "\t_\t_\t_\t_\t_\t_")};
  for (const std::string& file : files) {
    for (const char* ending : {"\n", "\r\n", "\r", "\r\r\n"}) {
      for (const std::string& saved :
           {replace_all(file, "\n", ending),
            "\xef\xbb\xbf" + replace_all('\n' + file + "\n\n", "\n", ending),
            replace_all(file.substr(0, file.size() - 1), "\n", ending)}) {
        for (const std::size_t size : {1, 3, 1000}) {
          CAPTURE(saved);
          Corpus corpus;
          corpus.read(in_pieces(saved, size), "f", {});
          CHECK(replace_all(outline(corpus), "+_", "") == "Zoë/B-PER 😀/O | Go/O");
        }
      }
    }
  }
}

TEST_CASE("bytes that are not UTF-8 are an error with their line") {
  check_says(outline("a O\n\ncaf\xe9 O\nb O\n"), {"f:3:", "--encoding"});
  check_says(outline("a O\nb \xc3"), {"f:2:", "--encoding"});
  check_says(outline(std::string("a\0 \0O\0\n\0", 8)), {"f:1:", "utf-16"});
  check_says(outline("Go.\nGo.\ncaf\xe9 au lait", as_text), {"f:3:", "--encoding"});
  std::string text;
  for (int line = 0; line < 30'000; ++line) text += "é O\r\n";
  check_says(outline(text + "\xff O"), {"f:30001:"});
}

TEST_CASE("a line past the limit is refused") {
  check_says(outline("a O\n" + std::string(limits::line_bytes + 1, 'x')), {"f:2:", "longer than"});
}

TEST_CASE("a line is cut into a bounded number of cells, and none of it is lost") {
  std::string line = "\"a\"";
  for (std::size_t cell = 1; cell < limits::line_cells; ++cell) line += "\tb";
  line += "\tc\td";
  Cells cells;
  std::string scratch;
  const auto is_bounded = [&] {
    return cells.size() == limits::line_cells + 1 && cells.back() == "c\td";
  };
  split_words(line, cells);
  CHECK(is_bounded());
  split_cells(line, '\t', cells);
  CHECK(is_bounded());
  split_quoted(line, '\t', cells, scratch);
  CHECK(is_bounded());
  check_says(outline(line, {.format = Format::crfsuite}), {"f:1:", "more than 1000000 cells"});
}

TEST_CASE("raw text has offsets from the start of the file, however it arrives") {
  const std::string text = "\xef\xbb\xbfHi 😀 Zoë.\r\n\r\nAnn  met Ann.";
  for (const std::size_t size : {1, 2, 5, 1000}) {
    Corpus corpus;
    corpus.read(in_pieces(text, size), "f", as_text);
    REQUIRE(outline(corpus) == "Hi 😀 Zoë . | Ann met Ann .");
    CHECK(corpus.sentences[0].offsets[2] == Range{5, 8});
    CHECK(corpus.sentences[1].offsets[2] == Range{22, 25});
    CHECK(corpus.sentences[1].gaps == StringList{"", "  ", " ", ""});
    CHECK(corpus.locate(1, 0).line == 3);
  }
  ReadOptions script = as_text;
  script.offset_unit = OffsetUnit::utf16;
  CHECK(corpus_from(text, script).sentences[0].offsets[2] == Range{6, 9});
}

TEST_CASE("a live reader answers without waiting for more") {
  NoticeLog log;
  ReadOptions live{.needs_labels = false, .live = true, .notice = log.notice()};
  Sentence sentence;
  CHECK(open_reader(then_silence("Ana\tO\nran\tO\n\n"), "f", live)->read(sentence));
  CHECK(open_reader(then_silence("{\"text\": \"Ana ran\"}"), "f", live)->read(sentence));
  live.assumes_text = true;
  CHECK(open_reader(then_silence("Ana ran.\n"), "f", live)->read(sentence));
  CHECK(open_reader(then_silence("Ana went to Oslo with\n\n"), "f", live)->read(sentence));
  live.sentences = SentenceRule::lines;
  CHECK(open_reader(then_silence("Ana went to Oslo with\n"), "f", live)->read(sentence));
  CHECK(sentence.size() == 5);
}
