#include "read_options.hpp"

#include <iostream>

#include "../files/files.hpp"

namespace trellis::cli {

void print_notice(const std::string& notice) { std::cerr << "trellis: " << notice << '\n'; }

void group_options_after(CLI::App& command, std::size_t count, const std::string& heading) {
  const std::vector<CLI::Option*> all = command.get_options();
  for (CLI::Option* option : std::span(all).subspan(count)) option->group(heading);
}

void ReadFlags::add_to(CLI::App& command) {
  static constexpr Names<OffsetUnit, 3> unit_names{"offset unit",
                                                   {"bytes", "code-points", "utf16"}};
  const std::size_t first = command.get_options().size();
  add_choice(command, "--input", format_names, options.format,
             "The format, if not the one recognised");
  command.add_option("--encoding", encoding, "The encoding, if not UTF-8: latin1, utf-16, ...")
      ->type_name("NAME");
  add_choice(command, "--scheme", scheme_names, options.scheme,
             "How the labels spell spans, if not as recognised");
  command.add_option("--word-column", options.word_column, "The words: a name, or a number from 0")
      ->type_name("COLUMN");
  command.add_option("--label-column", options.label_column, "The labels: likewise, such as xpos")
      ->type_name("COLUMN");
  command.add_option("--label-names", options.label_names, "Names for labels that are integers")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("O,B-PER,...");
  add_choice(command, "--tokenizer", tokenizer_names, options.tokenizer,
             "How raw text is cut into tokens");
  add_choice(command, "--sentences", sentence_rule_names, options.sentences,
             "Where the sentences of raw text end");
  add_choice(command, "--span-offsets", unit_names, options.span_unit,
             "What the character spans of a JSON export count");
  command.add_flag(
      "--repair-spans", options.repairs_spans,
      "Widen character spans to whole tokens, and keep the longest of any that overlap");
  group_options_after(command, first, "Reading");
}

std::unique_ptr<Reader> ReadFlags::open_for_tagging(const std::string& path,
                                                    std::function<void()> before_waiting) const {
  ReadOptions tagging = options;
  tagging.needs_labels = false;
  tagging.keeps_rows = true;
  tagging.live = may_block(path);
  const bool names_columns = !options.word_column.empty() || !options.label_column.empty();
  tagging.assumes_text =
      !names_columns && (path == "-" || path == "/dev/stdin" || extension_of(path) == ".txt");
  LiveInput input = open_live_input(path, encoding, std::move(before_waiting));
  tagging.has_paused = std::move(input.has_paused);
  return open_reader(std::move(input.bytes), input_name(path), tagging);
}

Corpus read_corpus(std::span<const std::string> paths, const ReadFlags& flags) {
  Corpus corpus;
  for (const std::string& path : paths) {
    corpus.read(open_input(path, flags.encoding), input_name(path), flags.options);
  }
  return corpus;
}

}  // namespace trellis::cli
