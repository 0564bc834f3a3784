// Reads any bytes with any options, whole and in pieces, then converts what it read.
#include <utf8.h>
#include <trellis/corpus/formats/json/row_file.hpp>
#include <trellis/corpus/plausibility.hpp>
#include <trellis/corpus/transforms/conversion.hpp>
#include <trellis/corpus/transforms/relabel.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>

#include "fuzzing.hpp"

namespace trellis::fuzzing {
namespace {

ReadOptions choose_options(Choices& choices) {
  const std::array<std::string, 4> columns{"", "0", "1", "ner"};
  ReadOptions options{.keeps_rows = true, .notice = [](const std::string&) {}};
  constexpr std::uint32_t formats = format_names.names.size();
  if (const auto format = choices.below(2 * formats); format >= formats) {
    options.format = Format(format - formats);
  }
  options.needs_labels = choices.below(2) == 0;
  options.repairs_spans = choices.below(2) == 1;
  options.live = choices.below(2) == 1;
  options.assumes_text = choices.below(8) == 7;
  options.word_column = columns[choices.below(4)];
  options.label_column = columns[choices.below(4)];
  if (choices.below(2) == 1) options.label_names = {"O", "B-X"};
  if (const auto format = choices.below(formats + 1); format > 0) {
    options.remembered = {Format(format - 1), columns[choices.below(4)], columns[choices.below(4)],
                          2};
  }
  return options;
}

void check_sentence(const Sentence& sentence) {
  const auto fits = [&sentence](std::size_t size) { return size == 0 || size == sentence.size(); };
  require(sentence.size() > 0, "no sentence is empty");
  for (const StringList& column : sentence.columns) {
    require(column.size() == sentence.size(), "each column has every token");
  }
  require(fits(sentence.labels.size()) && fits(sentence.rows.size()) &&
              fits(sentence.gaps.size()) && fits(sentence.offsets.size()) &&
              fits(sentence.lines.size()) && fits(sentence.attributes.ends.size()),
          "each list has every token, or none");
}

/// Reads into `corpus`, and returns its sentences as `tag` would write them; nothing on an error.
std::string read_and_tag(const ByteSource& source, ReadOptions options, Output output,
                         Corpus& corpus) {
  options.annotated_text = bytes_of("Mira Kask left\r\nTartu, é😀.\n");
  if (!attempt([&] { corpus.read(source, "file", options); })) return "";
  LabelSet labels(Scheme::iob2);
  labels.add("B-X");
  const Writer writer(labels, {output});
  std::string out;
  std::vector<Span> spans;
  for (const Sentence& sentence : corpus.sentences) {
    check_sentence(sentence);
    const std::vector<int> path(sentence.size());
    labels.find_spans(path, SpanMode::strict, spans);
    const std::size_t start = out.size();
    writer.write(sentence, {path, spans}, out);
    const bool is_json = output == Output::json || output == Output::doccano;
    require(!is_json || nlohmann::json::accept(out.substr(start)), "JSON is valid");
  }
  require(utf8::is_valid(out), "output is UTF-8");
  return out;
}

/// Gives each row back, as `tag --text-column` does.
void pass_rows(std::string_view bytes) {
  RowFile file(Input(bytes_of(bytes), "file"), std::nullopt, "text", "spans");
  std::string out = file.opening();
  for (TextRow row; file.read(row);) {
    const RowFile::Content content = file.content_of(row);
    file.write(row, content, "[]", 0, out);
    file.write_for_doccano(row, content, "[]", out);
  }
  require(utf8::is_valid(out), "rows are UTF-8");
}

}  // namespace

void fuzz_readers(std::string_view bytes) {
  Choices choices(bytes);
  const auto output = Output(choices.below(output_names.names.size()));
  const ReadOptions options = choose_options(choices);
  const ByteSource in_pieces = [whole = bytes_of(bytes)](std::span<char> buffer) {
    return whole(buffer.first(std::min<std::size_t>(buffer.size(), 37)));
  };
  attempt([&] { pass_rows(bytes); });
  Corpus corpus;
  Corpus again;
  const std::string tagged = read_and_tag(bytes_of(bytes), options, output, corpus);
  require(tagged == read_and_tag(in_pieces, options, output, again), "pieces make no difference");
  if (tagged.empty()) return;
  attempt([&] {
    require(utf8::is_valid(describe_reading(corpus)), "the summary is UTF-8");
    relabel(corpus, {.scheme = Scheme(choices.below(6))}, options.notice);
    const std::array shares{1.0};
    write_corpus(corpus, split_corpus(corpus, shares, 1).front(), {output}, options.notice);
  });
}

}  // namespace trellis::fuzzing
