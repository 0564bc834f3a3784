#pragma once

#include <trellis/base/error.hpp>
#include <trellis/corpus/reader.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace trellis {

/// Sentences held in memory, from one or more files of the same layout.
struct Corpus {
  struct File {
    std::string name;
    std::size_t end = 0;  ///< The index past its last sentence.
    Format format = Format::text;
    ReadingChoices choices;
  };

  std::vector<Sentence> sentences;
  std::vector<File> files;  ///< Empty if a program made the sentences.
  Layout layout;
  std::optional<Scheme> scheme;           ///< If the user or the format names one.
  std::optional<Tokenizer> tokenizer;     ///< If reading had to tokenize: the one that it used.
  std::vector<std::string> column_names;  ///< The first file's, as its Reader gives them.

  /// Appends a file's sentences. A file with none is an error.
  void read(ByteSource source, const std::string& name, const ReadOptions& options);

  std::size_t token_count() const;
  /// Whether the format itself says that some labels are unknown, so that training must be partial.
  bool has_unknown_labels() const;
  /// Whether a file begins at the sentence with this index, or the corpus ends there.
  bool starts_file(std::size_t sentence) const;
  /// A document begins at each mark such as -DOCSTART-, at each record and at each file.
  std::vector<Range> documents() const;
  Location locate(std::size_t sentence, std::size_t token) const;
};

/// Removes the sentences that fail the test, and returns how many those are.
std::size_t keep_sentences(Corpus& corpus, const std::function<bool(const Sentence&)>& is_kept);

/// Sentences with the same words have the same hash.
std::uint64_t hash_words(const Sentence& sentence);

/// Partial labels: ? and _ stand for an unknown label, and A|B for one of a set.
inline bool is_unknown_label(std::string_view cell) { return cell == "?" || cell == "_"; }
inline bool is_partial_label(std::string_view cell) {
  return is_unknown_label(cell) || (cell.size() > 1 && cell.find('|') != std::string_view::npos);
}

/// The corpus's scheme if it names one, and else the one that its labels follow. Cells that
/// `ignore` accepts, such as partial labels, have no say.
Scheme scheme_of(const Corpus& corpus, bool (*ignore)(std::string_view label) = nullptr);

/// Rewrites gold labels that break `scheme` as the spans that a lenient reading gives (O I-PER
/// becomes O B-PER in IOB2), reports the count and the first place, and returns the count.
/// Sentences with a cell that `ignore` accepts stay as they are. Also reports labels that are no
/// part of the scheme and, under Scheme::none, labels that look as if they were meant as spans.
std::size_t repair_labels(Corpus& corpus, Scheme scheme, const Notice& notice,
                          bool (*ignore)(std::string_view label) = nullptr);

}  // namespace trellis
