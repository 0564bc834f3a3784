#include <trellis/corpus/reader.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/format_reader.hpp>
#include <trellis/corpus/formats/recognition.hpp>

namespace trellis {
namespace {

constexpr Names<OffsetUnit, 3> offset_unit_names{"offset unit", {"bytes", "code-points", "utf16"}};

/// Says so if raw text looks like a corpus, going by what has arrived: it never waits for more.
void doubt_text(Input& input, const ReadOptions& options) {
  if (!options.notice || !input.fill()) return;
  const Format format = resemblance(input.bytes(), options);
  if (format == Format::text) return;
  options.notice(
      located({input.name()}, fmt::format("reading this as raw text, though it looks like {}; if "
                                          "it is, add --input {}, and if not, --input text",
                                          format_names[format], format_names[format])));
}

}  // namespace

void ReadOptions::declare(OptionSet& options) {
  options.choice("input", format, format_names, "The format, if not the one recognised").key =
      "format";
  options.choice("scheme", scheme, scheme_names,
                 "How the labels spell spans, if not as recognised");
  options.text("word-column", word_column, "COLUMN", "The words: a name, or a number from 0");
  options.text("label-column", label_column, "COLUMN",
               "The labels: a name such as xpos, or a number from 0");
  options.texts("label-names", label_names, "O,B-PER,...", "Names for labels that are integers");
  options.choice("tokenizer", tokenizer, tokenizer_names, "How raw text is cut into tokens");
  options.choice("sentences", sentences, sentence_rule_names,
                 "Where the sentences of raw text end");
  options.choice("span-offsets", span_unit, offset_unit_names,
                 "What the character spans of a JSON export count");
  options.flag("repair-spans", repairs_spans,
               "Widen character spans to whole tokens, and keep the longest of any that overlap");
}

ByteSource bytes_of(std::string_view text) {
  return [text](std::span<char> buffer) mutable {
    const std::size_t count = text.copy(buffer.data(), buffer.size());
    text.remove_prefix(count);
    return count;
  };
}

std::unique_ptr<Reader> open_reader(ByteSource source, std::string name,
                                    const ReadOptions& options) {
  Input input(std::move(source), std::move(name));
  std::optional<Format> format = options.format;
  if (!format && options.assumes_text) {
    doubt_text(input, options);
    format = Format::text;
  }
  if (!format && is_json_input(input)) format = Format::json;
  std::vector<std::string> sample;
  if (!format || format == Format::columns || format == Format::conllu || format == Format::table) {
    sample = input.sample(options.live);
  }
  switch (format ? *format : recognise_format(sample, options)) {
    case Format::text:
      return open_text(std::move(input), options);
    case Format::conllu:
      return open_conllu(std::move(input), sample, options);
    case Format::table:
      return open_table(std::move(input), sample, options);
    case Format::json:
      return open_json(std::move(input), options);
    case Format::slash:
      return open_slash(std::move(input), options);
    case Format::crfsuite:
      return open_crfsuite(std::move(input), options);
    case Format::columns:
      break;
  }
  return open_columns(std::move(input), sample, options);
}

}  // namespace trellis
