#include <trellis/corpus/reader.hpp>

#include <trellis/corpus/formats/handler.hpp>

namespace trellis {
namespace {

constexpr Names<OffsetUnit, 3> offset_unit_names{"offset unit", {"bytes", "code-points", "utf16"}};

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
                 "What the character spans of an export count");
  options.flag("repair-spans", repairs_spans,
               "Widen character spans to whole tokens, and keep the longest of any that overlap");
  options.flag("keep-empty", keeps_empty,
               "Keep what looks unvisited: doccano's last records, and empty brat documents");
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
  const Format format = options.format ? *options.format : recognise_format(input, options);
  return handler_of(format_names[format]).open(std::move(input), options);
}

}  // namespace trellis
