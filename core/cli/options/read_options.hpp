#pragma once

#include <CLI/CLI.hpp>
#include <trellis/corpus/corpus.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "declared_options.hpp"

namespace trellis::cli {

/// Prints a notice on standard error.
void print_notice(const std::string& notice);

/// The options of every command that reads a corpus or text.
struct ReadFlags {
  /// What the user chose. A command may add to it: a model's layout and tokenizer, say.
  ReadOptions options{.notice = print_notice, .summary = print_notice};
  std::string encoding;
  std::shared_ptr<DeclaredOptions> declared;

  /// Adds a flag for each. `*this` must outlive `command`.
  void add_to(CLI::App& command);

  /// Opens a file as `tag` reads it: labels are optional, rows are kept, standard input and .txt
  /// files are raw text, and a pipe is not read ahead. `before_waiting` is open_input()'s.
  std::unique_ptr<Reader> open_for_tagging(const std::string& path,
                                           std::function<void()> before_waiting = {}) const;
};

/// The files' sentences, in order. A folder stands for the brat documents in it.
Corpus read_corpus(std::span<const std::string> paths, const ReadFlags& flags);

/// Lists under `heading`, in the help, all but the command's first `count` options.
void group_options_after(CLI::App& command, std::size_t count, const std::string& heading);

/// Adds an option whose value is one of `names`.
template <typename Enum, std::size_t Count, typename Target>
CLI::Option* add_choice(CLI::App& command, const std::string& option,
                        const Names<Enum, Count>& names, Target& target, const std::string& help) {
  const auto store = [&names, &target](const std::string& name) { target = names.parse(name); };
  return command.add_option_function<std::string>(option, store, help + ": " + names.list())
      ->type_name("NAME");
}

}  // namespace trellis::cli
