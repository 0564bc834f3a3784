#include "read_options.hpp"

#include <unistd.h>

#include <iostream>

#include "../files/files.hpp"

namespace trellis::cli {

void print_notice(const std::string& notice) { std::cerr << "trellis: " << notice << '\n'; }

void group_options_after(CLI::App& command, std::size_t count, const std::string& heading) {
  const std::vector<CLI::Option*> all = command.get_options();
  for (CLI::Option* option : std::span(all).subspan(count)) option->group(heading);
}

void ReadFlags::add_to(CLI::App& command) {
  declared = std::make_shared<DeclaredOptions>();
  options.declare(declared->set());
  declared->set().text("encoding", encoding, "NAME",
                       "The encoding, if not UTF-8: latin1, utf-16, ...");
  declared->add_to(command, "Reading");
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
  if (path == "-" && isatty(STDIN_FILENO) != 0) {
    print_notice("type a text. A full stop or an empty line ends a sentence, and Ctrl-D the text");
  }
  return open_reader(open_input(path, encoding, std::move(before_waiting)), input_name(path),
                     tagging);
}

Corpus read_corpus(std::span<const std::string> paths, const ReadFlags& flags) {
  Corpus corpus;
  for (const std::string& path : paths) {
    corpus.read(open_input(path, flags.encoding), input_name(path), flags.options);
  }
  return corpus;
}

}  // namespace trellis::cli
