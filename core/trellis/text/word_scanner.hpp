#pragma once

#include <trellis/text/tokenizer.hpp>
#include <trellis/text/window.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace trellis::scanning {

/// What a token means for the end of its sentence.
enum class TokenKind : std::uint8_t {
  word,
  leading_abbreviation,  ///< Dr.
  abbreviation,          ///< Inc., U.S., J.
  stop,                  ///< A run of full stops, question marks and the like.
  ellipsis,
  smiley,  ///< An emoticon or an emoji.
  symbol,
};

/// Finds words by the conventions of a treebank: Universal Dependencies' English Web Treebank, or
/// the Penn Treebank. The two differ mainly in that Penn keeps hyphenated words whole.
class WordScanner {
 public:
  WordScanner(Window& text, bool is_penn, std::vector<Range>& tokens)
      : text_(text), is_penn_(is_penn), tokens_(tokens) {}

  /// Appends the token that starts at `begin`, or the several of one written word (did, n't).
  TokenKind scan(std::size_t begin);

 private:
  /// Runs of letters and digits, and the punctuation that joins them.
  struct Word {
    std::size_t begin = 0;
    std::size_t last_run = 0;
    std::size_t end = 0;
    bool has_apostrophe = false;
  };

  TokenKind scan_word(std::size_t begin);
  std::size_t match_whole(const Word& word);
  bool joins(const Word& word, Character link);
  bool dot_joins(const Word& word, std::size_t after);
  bool is_elision(const Word& word, std::size_t after);
  bool is_initial(std::size_t begin, std::size_t end);
  bool is_hour(const Word& word);
  TokenKind kind_before_dot(const Word& word);
  bool goes_on_after(const Word& word);
  std::size_t match_word_ending(const Word& word);
  void add_word(const Word& word);
  std::size_t find_clitic(std::size_t begin, std::size_t end);

  TokenKind scan_symbol(std::size_t begin, Character first);
  TokenKind scan_stops(std::size_t begin);
  std::size_t match_prefixed(std::size_t begin, Character first);

  std::size_t skip_run(std::size_t offset) { return text_.skip(offset, unicode::is_word_part); }
  TokenKind add(std::size_t begin, std::size_t end, TokenKind kind) {
    tokens_.push_back({begin, text_.skip_attached(end)});
    return kind;
  }

  Window& text_;
  bool is_penn_;
  std::vector<Range>& tokens_;
};

}  // namespace trellis::scanning
