#include <doctest/doctest.h>
#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/cells.hpp>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

namespace {

constexpr std::array span_schemes{Scheme::io, Scheme::iob1, Scheme::iob2, Scheme::iobes,
                                  Scheme::bilou};

std::vector<int> path_from(LabelSet& labels, std::string_view names) {
  Cells cells;
  split_words(names, cells);
  std::vector<int> path;
  for (const std::string_view name : cells) path.push_back(labels.add(name));
  return path;
}

/// A sentence for each part of `labels` between bars.
Corpus corpus_labelled(std::string_view labels) {
  const std::string rows = replace_all(fmt::format(" {}\n", labels), " ", "\nword\t");
  return corpus_from(replace_all(rows, "word\t|", ""), {.format = Format::columns});
}

/// "gold/predicted/correct", in the scheme of the gold labels.
std::string count_spans(std::string_view gold, std::string_view predicted, SpanMode mode) {
  LabelSet labels(scheme_of(corpus_labelled(gold)));
  std::vector<Span> wanted;
  std::vector<Span> found;
  labels.find_spans(path_from(labels, gold), mode, wanted);
  labels.find_spans(path_from(labels, predicted), mode, found);
  const auto correct = std::ranges::count_if(
      found, [&](const Span& span) { return std::ranges::count(wanted, span) > 0; });
  return fmt::format("{}/{}/{}", wanted.size(), found.size(), correct);
}

bool is_allowed(const LabelSet& labels, std::span<const int> path) {
  for (std::size_t token = 1; token < path.size(); ++token) {
    if (!labels.can_follow(path[token - 1], path[token])) return false;
  }
  return labels.can_start(path.front()) && labels.can_end(path.back());
}

/// Steps through every path of its length; false after the last.
bool next_path(std::vector<int>& path, int labels) {
  for (int& label : path) {
    if (++label < labels) return true;
    label = 0;
  }
  return false;
}

}  // namespace

TEST_CASE("spans are counted as conlleval and seqeval count them") {
  const std::vector<std::array<std::string, 4>> cases{
      {"O B-X I-X", "O I-X I-X", "1/1/1", "1/0/0"},
      {"B-X B-Y", "B-X I-Y", "2/2/2", "2/1/1"},
      {"B-X I-X I-X", "B-X I-Y I-X", "1/3/0", "1/1/0"},
      {"B-X B-X", "B-X I-X", "2/1/0", "2/1/0"},
      {"I-X I-X B-X", "I-X I-X B-X", "2/2/2", "2/2/2"},
      {"S-X S-X", "S-X S-X", "2/2/2", "2/2/2"},
      {"U-X U-X", "U-X U-X", "2/2/2", "2/2/2"},
      {"B-X I-X E-X", "B-X E-X S-X", "1/2/0", "1/2/0"},
      {"B-X E-X", "B-X I-X", "1/1/1", "1/0/0"},
      {"B-ARG-LOC", "B-LOC", "1/1/0", "1/1/0"},
      {"VBD", "RBD", "0/0/0", "0/0/0"}};
  for (const auto& row : cases) {
    CAPTURE(row[1]);
    CHECK(count_spans(row[0], row[1], SpanMode::lenient) == row[2]);
    CHECK(count_spans(row[0], row[1], SpanMode::strict) == row[3]);
  }
}

TEST_CASE("a path is legal just when it is how its own spans are spelled") {
  const std::array<std::string_view, 5> sets{"O I-X I-Y", "O I-X B-X I-Y B-Y", "O I-X B-X I-Y B-Y",
                                             "O B-X I-X E-X S-X B-Y I-Y E-Y S-Y",
                                             "O B-X I-X L-X U-X B-Y I-Y L-Y U-Y"};
  for (std::size_t index = 0; index < sets.size(); ++index) {
    LabelSet labels(span_schemes[index]);
    path_from(labels, sets[index]);
    std::vector<int> path(4);
    std::vector<int> spelled;
    std::vector<Span> lenient;
    std::vector<Span> strict;
    do {
      labels.find_spans(path, SpanMode::lenient, lenient);
      labels.find_spans(path, SpanMode::strict, strict);
      labels.spell_spans(lenient, labels.type_names(), path.size(), spelled);
      std::vector<int> illegal;
      labels.find_illegal(path, illegal);
      REQUIRE(is_allowed(labels, path) == (spelled == path));
      REQUIRE(illegal.empty() == (spelled == path));
      REQUIRE((strict == lenient || !illegal.empty()));
    } while (next_path(path, labels.size()));
  }
}

TEST_CASE("every set of labels has a legal path of every length") {
  const std::array names{"O", "B-X", "I-X", "E-X", "S-X", "B-Y", "I-Y", "E-Y"};
  for (const Scheme scheme : span_schemes) {
    for (unsigned subset = 1; subset < 1U << names.size(); ++subset) {
      LabelSet labels(scheme);
      for (std::size_t bit = 0; bit < names.size(); ++bit) {
        if ((subset >> bit & 1U) != 0) labels.add(names[bit]);
      }
      for (std::size_t length = 1; length <= 4; ++length) {
        std::vector<int> path(length);
        while (!is_allowed(labels, path)) REQUIRE(next_path(path, labels.size()));
      }
    }
  }
}

TEST_CASE("the scheme is the one that the fewest labels break") {
  const auto scheme = [](std::string_view labels) {
    return std::string(scheme_names[scheme_of(corpus_labelled(labels))]);
  };
  CHECK(scheme("B-X I-X O") == "iob2");
  CHECK(scheme("b-x i-x o") == "iob2");
  CHECK(scheme("B I O B") == "iob2");
  CHECK(scheme("O O") == "iob2");
  CHECK(scheme("B-X | B-X O I-X | B-Y") == "iob2");
  CHECK(scheme("I-X I-X O I-Y") == "io");
  CHECK(scheme("I-X B-X O I-Y") == "iob1");
  CHECK(scheme("B-X E-X S-Y") == "iobes");
  CHECK(scheme("B M E S") == "iobes");
  CHECK(scheme("B-X L-X U-Y") == "bilou");
  CHECK(scheme("DT NN -LRB- O") == "none");
  CHECK(scheme("b i o k") == "none");
}

TEST_CASE("gold labels that break the scheme are repaired, counted and reported") {
  Corpus corpus = corpus_labelled("B-PER I-PER | O I-PER I-PER | ? I-LOC | B-LOC odd");
  NoticeLog log;
  const auto is_partial = [](std::string_view label) { return label == "?"; };
  CHECK(repair_labels(corpus, Scheme::iob2, log.notice(), is_partial) == 1);
  CHECK(replace_all(outline(corpus), "word/", "") ==
        "B-PER I-PER | O B-PER I-PER | ? I-LOC | B-LOC odd");
  check_says(log.text,
             {"f:6: \"I-PER\" breaks the iob2 scheme", "repaired: 1", "f:13: \"odd\" is neither"});
}

TEST_CASE("bare labels are token labels, with a hint, and spans under IO") {
  Corpus corpus = corpus_labelled("QTY UNIT NAME NAME");
  NoticeLog log;
  repair_labels(corpus, scheme_of(corpus), log.notice());
  check_says(log.text, {"--scheme io"});

  LabelSet labels(Scheme::io);
  std::vector<Span> spans;
  labels.find_spans(path_from(labels, "QTY UNIT NAME NAME O"), SpanMode::strict, spans);
  CHECK(spans == std::vector<Span>{{0, 1, 0}, {1, 2, 1}, {2, 4, 2}});

  Corpus tagged = corpus_labelled("NNP NNP VBD");
  NoticeLog quiet;
  repair_labels(tagged, Scheme::none, quiet.notice());
  CHECK(quiet.text.empty());
}

TEST_CASE("too many labels are refused, with the line") {
  std::string text;
  for (int label = 0; label <= limits::labels; ++label) text += fmt::format("word\tL{}\n", label);
  CHECK_THROWS_WITH(scheme_of(corpus_from(text)),
                    doctest::Contains(fmt::format("f:{}: more than", limits::labels + 1).c_str()));
}
