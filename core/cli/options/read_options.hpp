#pragma once

#include <CLI/CLI.hpp>
#include <trellis/api/read_corpus.hpp>

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "declared_options.hpp"

namespace trellis::cli {

/// Prints a notice on standard error.
void print_notice(const std::string& notice);

/// Whether input with no labels is raw text by its name alone.
bool is_taken_for_text(const std::string& path);

/// The options of every command that reads a corpus or text.
struct ReadFlags {
  /// What the user chose. A command may add to it: a model's layout and tokenizer, say.
  ReadOptions options{.notice = print_notice, .summary = print_notice};
  std::string encoding;

  /// Adds a flag for each. `*this` must outlive `command`.
  void add_to(CLI::App& command);

  /// Opens a file as `tag` reads it: labels are optional, rows are kept, standard input and .txt
  /// files are raw text, and a pipe is not read ahead. `before_waiting` is open_input()'s.
  std::unique_ptr<Reader> open_for_tagging(const std::string& path,
                                           std::function<void()> before_waiting = {}) const;
};

/// The files' sentences, in order. A folder stands for the brat documents in it.
Corpus read_corpus(std::span<const std::string> paths, const ReadFlags& flags);

/// The same, for the library to call with its own options. Empty if there are no paths.
ReadCorpus corpus_reader(std::span<const std::string> paths, const ReadFlags& flags);

}  // namespace trellis::cli
