#include "read_options.hpp"

#include <trellis/api/corpus_files.hpp>
#include <trellis/base/format.hpp>

#include <filesystem>
#include <iostream>
#include <set>

#include "../files/files.hpp"
#include "../files/system.hpp"

namespace trellis::cli {
namespace {

bool is_plain_file(const std::string& path) {
  std::error_code absent;
  return path != "-" && is_regular_file(os::path_of(path), absent);
}

void add_corpus_files(const std::string& path, std::vector<std::string>& names) {
  std::error_code failure;
  if (!is_directory(os::path_of(path), failure)) return names.push_back(path);
  std::set<std::string> found;
  std::filesystem::recursive_directory_iterator entry(os::path_of(path), failure);
  for (; !failure && entry != std::filesystem::end(entry); entry.increment(failure)) {
    // Hidden files are an editor's, or what macOS adds to an archive.
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->path().extension() == ".ann") {
      found.insert(entry->path().generic_string());
    }
  }
  if (failure) throw Error({path}, "cannot read it: " + failure.message());
  if (found.empty()) {
    throw Error({path}, "cannot read a folder that has none of brat's .ann files; name its files");
  }
  names.insert(names.end(), found.begin(), found.end());
}

}  // namespace

void print_notice(const std::string& notice) { std::cerr << "trellis: " << notice << '\n'; }

bool is_taken_for_text(const std::string& path) {
  return path == "-" || path == "/dev/stdin" || extension_of(path) == ".txt";
}

ReadCorpus corpus_reader(std::span<const std::string> paths, const ReadFlags& flags) {
  if (paths.empty()) return {};
  return [paths, &flags](const ReadOptions& given) {
    return read_corpus(paths, {given, flags.encoding});
  };
}

void ReadFlags::add_to(CLI::App& command) {
  OptionSet declared;
  options.declare(declared);
  declared.text("encoding", encoding, "NAME", "The encoding, if not UTF-8: latin1, utf-16, ...");
  add_flags(command, declared, "Reading");
}

std::unique_ptr<Reader> ReadFlags::open_for_tagging(const std::string& path,
                                                    std::function<void()> before_waiting) const {
  ReadOptions tagging = options;
  tagging.needs_labels = false;
  tagging.keeps_rows = true;
  tagging.live = may_block(path);
  const bool names_columns = !options.word_column.empty() || !options.label_column.empty();
  tagging.assumes_text = !names_columns && is_taken_for_text(path);
  if (path == "-" && os::is_terminal(os::Stream::input)) {
    print_notice(
        fmt::format("type a text. A full stop or an empty line ends a sentence, and {} the text",
                    os::end_of_input_keys));
  }
  if (const std::string text = annotated_text_name(path); is_plain_file(text)) {
    tagging.annotated_text = open_input(text, encoding);
  }
  return open_reader(open_input(path, encoding, std::move(before_waiting)), input_name(path),
                     tagging);
}

Corpus read_corpus(std::span<const std::string> paths, const ReadFlags& flags) {
  std::vector<std::string> names;
  for (const std::string& path : paths) add_corpus_files(path, names);
  const auto open = [&flags](const std::string& name) { return open_input(name, flags.encoding); };
  return read_files(names, {open, is_plain_file}, flags.options);
}

}  // namespace trellis::cli
