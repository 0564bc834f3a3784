#pragma once

#include <trellis/base/key_index.hpp>
#include <trellis/base/string_list.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// BERT's way of cutting words into the pieces of a fixed vocabulary. Threads may share one.
class WordPiece {
 public:
  struct Options {
    bool lower_case = false;
    bool strip_accents = false;
    bool split_ideographs = true;
  };

  /// A piece that continues a word begins with ##. Throws if there is no [UNK].
  WordPiece(StringList pieces, Options options);

  const StringList& pieces() const { return pieces_; }
  const Options& options() const { return options_; }
  /// The number of a piece such as [CLS]. Throws if there is none.
  std::uint32_t number_of(std::string_view piece) const;

  /// Appends the numbers of the pieces of `word`, which is valid UTF-8: always at least one. Text
  /// that spells a special piece, such as [SEP], is only text.
  void append(std::string_view word, std::vector<std::uint32_t>& numbers) const;
  /// Appends the text that append() would cut: without controls, and as the options change it.
  void append_normalized(std::string_view word, std::string& out) const;

 private:
  class Cutter;

  std::uint32_t find(std::string_view text, bool continues) const;

  StringList pieces_;
  Options options_;
  KeyIndex index_;
  std::size_t longest_ = 0;  // In bytes.
  std::uint32_t unknown_ = 0;
};

}  // namespace trellis
