// Examples for labelling. web/api/types/labelling.ts has the same shapes, in UTF-16 units.
#include <trellis/api/labelling/example_reading.hpp>
#include <trellis/api/labelling/example_writing.hpp>
#include <trellis/api/labelling/guessing.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <functional>

#include "../declared_options.hpp"
#include "corpora.hpp"

namespace trellis::wasm {
namespace {

/// Turns offsets into one text from bytes to UTF-16 units, and back.
class Utf16Offsets {
 public:
  explicit Utf16Offsets(std::string_view text) {
    for (std::size_t offset = 0; offset < text.size();) {
      const std::size_t begin = offset;
      bytes_.insert(bytes_.end(), unicode::next(text, offset) > 0xffff ? 2 : 1, begin);
    }
    bytes_.push_back(text.size());
  }

  std::uint32_t unit_of(std::size_t byte) const {
    return std::ranges::lower_bound(bytes_, byte) - bytes_.begin();
  }

  Range bytes_of(int start, int end) const {
    if (start < 0 || start >= end || std::cmp_greater_equal(end, bytes_.size())) {
      throw Error(fmt::format("[{},{}) is no part of its text", start, end));
    }
    return {bytes_[start], bytes_[end]};
  }

 private:
  std::vector<std::size_t> bytes_;  ///< For each unit.
};

Example example_of(const val& given) {
  const Fields fields(given, "an example");
  Example example{.text = fields.required<std::string>("text")};
  const Utf16Offsets offsets(example.text);
  const auto edges = fields.value_or("tokens", std::vector<int>());
  for (std::size_t edge = 1; edge < edges.size(); edge += 2) {
    if (edge > 1 && edges[edge - 1] < edges[edge - 2]) throw Error("two tokens overlap");
    example.tokens.push_back(offsets.bytes_of(edges[edge - 1], edges[edge]));
  }
  std::vector<val> marks;
  example.is_labelled = fields.get("marks", marks);
  for (const val& each : marks) {
    const Fields mark(each, "a mark");
    example.marks.push_back(
        {.bytes = offsets.bytes_of(mark.required<int>("start"), mark.required<int>("end")),
         .type = mark.required<std::string>("type")});
  }
  fields.get("members", example.members);
  if (int origin = 0; fields.get("origin", origin)) example.origin = origin;
  return example;
}

std::vector<Example> examples_of(const val& given) {
  std::vector<Example> examples(length_of(given, "the examples"));
  for (std::size_t index = 0; index < examples.size(); ++index) {
    examples[index] = example_of(given[index]);
  }
  return examples;
}

val describe_marks(const std::vector<Mark>& marks, const Utf16Offsets& offsets) {
  return map_to_array(marks, [&offsets](const Mark& mark) {
    return object_of({{"start", offsets.unit_of(mark.bytes.begin)},
                      {"end", offsets.unit_of(mark.bytes.end)},
                      {"type", mark.type},
                      {"confidence", mark.confidence ? val(*mark.confidence) : val::undefined()}});
  });
}

void append_token_edges(const Example& example, std::vector<std::uint32_t>& edges) {
  const Utf16Offsets offsets(example.text);
  for (const Range& token : example.tokens) {
    edges.push_back(offsets.unit_of(token.begin));
    edges.push_back(offsets.unit_of(token.end));
  }
}

val describe_example(const Example& example) {
  val described = object_of({{"text", example.text}});
  if (!example.tokens.empty()) {
    std::vector<std::uint32_t> edges;
    append_token_edges(example, edges);
    described.set("tokens", plain_array(edges));
  }
  if (example.is_labelled || !example.marks.empty()) {
    described.set(example.is_labelled ? "marks" : "hints",
                  describe_marks(example.marks, Utf16Offsets(example.text)));
  }
  if (!example.members.empty()) described.set("members", example.members);
  if (example.origin) described.set("origin", *example.origin);
  return described;
}

template <typename Enum, std::size_t Count>
val name_if_any(const Names<Enum, Count>& names, std::optional<Enum> value) {
  return value ? to_js(names[*value]) : val::undefined();
}

val read_example_file(const val& source, const val& given) {
  ExampleReading options;
  read_options(Fields(given, "the options"), options);
  const Fields fields(source, "the file");
  const val content = fields.required<val>("content");
  Notices notices;
  const ExampleFile file =
      read_examples(content.isString() ? read_text(content) : read_bytes(content),
                    fields.value_or<std::string>("name", "the text"),
                    std::bind_front(corpus_of, source), options, notices.listener());
  return object_of({{"examples", map_to_array(file.examples, describe_example)},
                    {"unit", to_js(example_unit_names[file.unit])},
                    {"reading", file.reading},
                    {"columns", plain_array(file.columns)},
                    {"scheme", name_if_any(scheme_names, file.scheme)},
                    {"format", name_if_any(format_names, file.format)},
                    {"tokenizer", to_js(tokenizer_names[file.tokenizer])},
                    {"sentences", name_if_any(sentence_rule_names, file.sentences)},
                    {"notices", notices.to_js()}});
}

val tokenize_examples(const val& given, const val& tokenizer) {
  const TextOptions options{tokenizer_names.parse(read_as<std::string>(tokenizer, "the tokenizer")),
                            SentenceRule::lines};
  std::vector<std::uint32_t> edges;
  std::vector<std::uint32_t> words;
  std::vector<std::uint32_t> ends;
  std::vector<double> keys;
  Segmentation found;
  for (Example& example : examples_of(given)) {
    if (example.tokens.empty()) {
      segment(example.text, options, found);
      example.tokens = found.tokens;
    }
    append_token_edges(example, edges);
    for (std::size_t token = 0; token < example.tokens.size(); ++token) {
      words.push_back(variety_key(example.word(token)));
    }
    ends.push_back(words.size());
    // A double holds 53 bits.
    keys.push_back(static_cast<double>(repeat_key(example) >> 11));
  }
  return object_of({{"edges", typed_array(edges)},
                    {"words", typed_array(words)},
                    {"ends", typed_array(ends)},
                    {"keys", typed_array(keys)}});
}

Scheme scheme_named(const val& name) {
  return scheme_names.parse(read_as<std::string>(name, "the scheme"));
}

val spell_examples(const val& examples, const val& scheme) {
  const auto strings = [](const StringList& list) {
    return map_to_array(list, [](std::string_view text) { return to_js(text); });
  };
  const Corpus corpus = corpus_of_examples(examples_of(examples), scheme_named(scheme));
  return map_to_array(corpus.sentences, [&strings](const Sentence& sentence) {
    return object_of({{"words", strings(sentence.words())}, {"labels", strings(sentence.labels)}});
  });
}

val guess_examples(const val& model, const val& examples) {
  Tagger tagger(load_model(read_bytes(model), ""));
  return map_to_array(examples_of(examples), [&tagger](const Example& example) {
    const Guess guess = guess_example(tagger, example);
    return object_of({{"marks", describe_marks(guess.marks, Utf16Offsets(example.text))},
                      {"doubt", guess.doubt},
                      {"disagreement", guess.disagreement}});
  });
}

val write_example_file(const val& examples, const val& scheme, const val& output,
                       const val& original) {
  Notices notices;
  const std::string text =
      write_examples(examples_of(examples), scheme_named(scheme),
                     output_names.parse(read_as<std::string>(output, "the output")),
                     original.isUndefined() ? ReadCorpus() : std::bind_front(corpus_of, original),
                     notices.listener());
  // As bytes, since a string would lose the byte order mark that a spreadsheet needs.
  return object_of({{"file", byte_array(text)}, {"notices", notices.to_js()}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(labelling) {
  expose<read_example_file>("readExamples");
  expose<tokenize_examples>("tokenizeExamples");
  expose<spell_examples>("spellExamples");
  expose<guess_examples>("guessExamples");
  expose<write_example_file>("writeExamples");
}

}  // namespace trellis::wasm
