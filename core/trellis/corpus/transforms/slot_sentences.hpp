#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/corpus/transforms/name_lists.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// Sentences of raw text, one on each line, in which braces hold a name or the place for one:
///
///     {Oslo|LOC}                  that name, of that type
///     {ORG}                       any name of that kind
///     {PER,ORG/club}              one of the kinds, each as likely as the other
///     {PER/given PER/surname}     one of each, as a single span
class SlotSentences {
 public:
  /// Text as it stands, or a slot.
  struct Part {
    std::string text;
    std::string type;  ///< Of the text, if it is a name.
    /// For a slot: its alternatives, each of them kinds in a row.
    std::vector<std::vector<std::string>> choices;
  };

  /// Adds a file's sentences. Every kind that they ask for must be in `names`.
  void read(std::string_view text, std::string_view file, const NameLists& names);

  std::size_t size() const { return sentences_.size(); }

  /// Makes `count` sentences labelled in IOB2, going round those that were read in order. The text
  /// is cut into tokens once it is whole, as a tagger would meet it.
  Corpus fill(const NameLists& names, std::size_t count, Tokenizer tokenizer,
              std::uint64_t seed) const;

 private:
  std::vector<std::vector<Part>> sentences_;
};

}  // namespace trellis
