#include <doctest/doctest.h>
#include <trellis/base/random.hpp>
#include <trellis/corpus/transforms/split.hpp>

#include <map>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

namespace {

enum class DocumentKind : std::uint8_t { record, file, mark };

/// Documents of these lengths, in which each sentence's second word is its document's number.
Corpus numbered_documents(DocumentKind kind, const std::vector<std::size_t>& lengths) {
  Corpus corpus;
  std::string text;
  for (std::size_t number = 0; number < lengths.size(); ++number) {
    if (kind == DocumentKind::record) text += R"({"label": [[0, 3, "X"]], "text": ")";
    if (kind == DocumentKind::mark) text += "-DOCSTART- O\n\n";
    for (std::size_t index = 0; index < lengths[number]; ++index) {
      text += kind == DocumentKind::record ? fmt::format("See {} now. ", number)
                                           : fmt::format("See B-X\n{} O\n\n", number);
    }
    if (kind == DocumentKind::record) text += "\"}\n";
    if (kind != DocumentKind::file && number + 1 < lengths.size()) continue;
    corpus.read(bytes_of(text), fmt::to_string(number), {});
    text.clear();
  }
  return corpus;
}

void check_disjoint(const Corpus& corpus, const std::vector<Selection>& parts) {
  std::map<std::string_view, std::size_t> part_of;
  std::vector<int> uses(corpus.sentences.size());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    CHECK(!parts[part].empty());
    for (const std::size_t index : parts[part]) {
      ++uses[index];
      CHECK(part_of.emplace(corpus.sentences[index].words()[1], part).first->second == part);
    }
  }
  CHECK(uses == std::vector<int>(uses.size(), 1));
}

}  // namespace

TEST_CASE("no split, fold or held-out part shares a document with another") {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<std::size_t> lengths(3 + random.below(8));
    for (std::size_t& length : lengths) length = 1 + random.below(9);
    const Corpus corpus = numbered_documents(DocumentKind(trial % 3), lengths);
    REQUIRE(corpus.documents().size() == lengths.size());
    check_disjoint(corpus, split_corpus(corpus, std::array{8.0, 1.0, 1.0}, trial));

    std::vector<Selection> folds;
    for (const Range& fold : cut_folds(corpus, 3)) {
      folds.emplace_back();
      for (std::size_t index = fold.begin; index < fold.end; ++index) folds.back().push_back(index);
    }
    check_disjoint(corpus, folds);

    Corpus rest = corpus;
    const Corpus last = take_last(rest, 1 + random.below(corpus.sentences.size() - 1));
    CHECK(rest.sentences.back().words()[1] != last.sentences.front().words()[1]);
    CHECK(rest.sentences.size() + last.sentences.size() == corpus.sentences.size());
  }
}

TEST_CASE("a single document is cut between sentences") {
  for (const DocumentKind kind : {DocumentKind::record, DocumentKind::file, DocumentKind::mark}) {
    Corpus corpus = numbered_documents(kind, {100});
    const std::array shares{8.0, 1.0, 1.0};
    const std::vector<Selection> parts = split_corpus(corpus, shares, {});
    CHECK(parts[1].front() == 80);
    CHECK(parts[2].front() == 90);
    CHECK(split_corpus(corpus, shares, 7) == split_corpus(corpus, shares, 7));
    CHECK(split_corpus(corpus, shares, 7) != split_corpus(corpus, shares, 8));
    CHECK(cut_folds(corpus, 3) == std::vector<Range>{{0, 33}, {33, 66}, {66, 100}});
    CHECK(take_last(corpus, 7).sentences.size() == 7);
  }
}

TEST_CASE("files are collections if they are long or too few, but marked documents never are") {
  NoticeLog log;
  Corpus files = numbered_documents(DocumentKind::file, {5, longest_document_file + 1});
  CHECK(take_last(files, 10, log.notice()).sentences.size() == 10);
  check_says(log.text, {"1: this file marks no documents"});
  CHECK(cut_folds(numbered_documents(DocumentKind::file, {5, 5}), 5).size() == 5);
  CHECK_THROWS_WITH(cut_folds(numbered_documents(DocumentKind::record, {5, 5}), 5),
                    doctest::Contains("5 parts of 2 documents"));
  CHECK_THROWS_WITH(cut_folds(numbered_documents(DocumentKind::file, {2}), 3),
                    doctest::Contains("3 parts of 2 sentences"));
}

TEST_CASE("a part that whole documents make larger than was asked is reported") {
  NoticeLog log;
  Corpus corpus = numbered_documents(DocumentKind::mark, {10, 10});
  split_corpus(corpus, std::array{9.0, 1.0}, {}, log.notice());
  take_last(corpus, 3, log.notice());
  check_says(log.text, {"part 2 has 10 sentences in place of 2", "10 sentences in place of 3"});
}
