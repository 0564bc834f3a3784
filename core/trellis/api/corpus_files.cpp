#include <trellis/api/corpus_files.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/input.hpp>
#include <trellis/corpus/formats/records/character_spans.hpp>
#include <trellis/corpus/plausibility.hpp>

#include <algorithm>
#include <set>

namespace trellis {
namespace {

/// The names, with each brat document under that of its .ann file.
std::vector<std::string> list_documents(std::span<const std::string> names, const FileStore& store,
                                        const ReadOptions& options) {
  const std::set<std::string> given(names.begin(), names.end());
  std::vector<std::string> documents;
  for (const std::string& name : names) {
    const std::string annotations =
        name.ends_with(".txt") ? name.substr(0, name.size() - 3) + "ann" : "";
    if (given.contains(annotations)) continue;
    const bool is_annotated =
        !annotations.empty() && options.needs_labels && !options.format && store.has(annotations);
    documents.push_back(is_annotated ? annotations : name);
  }
  return documents;
}

bool is_blank_file(const std::string& name, const FileStore& store) {
  Input input(store.open(name), name);
  return input.whole().find_first_not_of(" \t\r\n") == std::string_view::npos;
}

Corpus read_documents(std::span<const std::string> names, const FileStore& store,
                      const ReadOptions& options) {
  Corpus corpus;
  std::vector<std::string_view> blanks;
  for (const std::string& name : names) {
    ReadOptions reading = options;
    if (const std::string text = annotated_text_name(name); !text.empty() && store.has(text)) {
      // brat makes an empty .ann file for each document, before anyone has opened it.
      if (!options.keeps_empty && is_blank_file(name, store)) {
        blanks.push_back(name);
        continue;
      }
      reading.annotated_text = store.open(text);
      if (!reading.format) reading.format = format_names.parse("brat");
    }
    corpus.read(store.open(name), name == "-" ? "standard input" : name, reading);
  }
  if (blanks.empty()) return corpus;
  if (corpus.files.empty()) throw Error({blanks[0]}, "nothing has been annotated here yet");
  if (options.notice) {
    options.notice(
        located({blanks[0]}, fmt::format("documents left out, since they have no annotation "
                                         "(--keep-empty keeps them): {}",
                                         blanks.size())));
  }
  return corpus;
}

/// The first file with character spans chooses the tokenizer for all. If a later file's spans do
/// not fit it, a finer one may fit them all.
Corpus read_with_one_tokenizer(std::span<const std::string> names, const FileStore& store,
                               ReadOptions options) {
  if (names.size() < 2 || options.tokenizer || !std::ranges::all_of(names, store.has)) {
    return read_documents(names, store, options);
  }
  const Notice notice = options.notice;
  std::vector<std::string> notices;
  options.notice = [&notices](const std::string& line) { notices.push_back(line); };
  for (;;) {
    try {
      Corpus corpus = read_documents(names, store, options);
      if (notice) std::ranges::for_each(notices, notice);
      return corpus;
    } catch (const TokenizerMisfit&) {
      if (options.tokenizer == Tokenizer::fine) throw;
      options.tokenizer = options.tokenizer ? Tokenizer::fine : Tokenizer::penn;
      notices.clear();
    }
  }
}

}  // namespace

Corpus read_files(std::span<const std::string> names, const FileStore& store,
                  const ReadOptions& options) {
  Corpus corpus = read_with_one_tokenizer(list_documents(names, store, options), store, options);
  if (options.summary && !names.empty()) options.summary(describe_reading(corpus));
  return corpus;
}

std::string annotated_text_name(const std::string& name) {
  return name.ends_with(".ann") ? name.substr(0, name.size() - 3) + "txt" : "";
}

}  // namespace trellis
