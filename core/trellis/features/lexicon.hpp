#pragma once

#include <trellis/base/key_index.hpp>
#include <trellis/base/string_list.hpp>
#include <trellis/text/tokenizer.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What features may know of words from outside the corpus. A model carries its own copy, as hashes.
namespace trellis {

/// A gazetteer: words and phrases, matched in any letter case.
struct WordList {
  enum class Place : std::uint8_t { outside, begins, continues };

  std::string name;
  KeyIndex prefixes;                    ///< Each entry's first word, its first two, and so on.
  std::vector<std::uint32_t> is_entry;  ///< For each prefix, whether it is a whole entry.

  /// An entry on each line, cut into words as `tokenizer` would. `file` is for messages.
  static WordList parse(std::string name, std::string_view text, std::string_view file,
                        Tokenizer tokenizer);

  /// Marks the longest entries, from left to right. `words` are the hashes of the folded words in
  /// lower case.
  void match(std::span<const std::uint64_t> words, std::span<Place> places) const;
};

/// A class for each word, such as the bit string of its Brown cluster.
struct Clusters {
  KeyIndex words;
  std::vector<std::uint32_t> cluster_of;  ///< For each word.
  StringList names;                       ///< For each cluster.

  /// Lines of "cluster word [count]", as Brown clustering programs write them.
  static Clusters parse(std::string_view text, std::string_view file);

  bool empty() const { return names.empty(); }
  /// The cluster of a folded word; "?" if it has none.
  std::string_view find(std::string_view word) const;
};

}  // namespace trellis
