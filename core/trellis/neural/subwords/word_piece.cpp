// WordPiece (Wu et al. 2016), with BERT's rules. Control characters are dropped, and spaces,
// punctuation and ideographs cut a word into runs. Each run is then matched greedily, by the
// longest piece that fits at each place. A run that cannot be matched to its end is one unknown
// piece.
#include <trellis/neural/subwords/word_piece.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/neural/subwords/code_ranges.hpp>
#include <trellis/text/unicode.hpp>

#include <utf8/unchecked.h>

#include <algorithm>
#include <array>
#include <utility>

namespace trellis {
namespace {

#include "word_piece_table.inc"

// The blocks that BERT counts as ideographs. Hugging Face's tokenizers, which this follows, start
// Extension E at U+2B920, where Google's own code has U+2B820.
constexpr auto ideograph_ranges = std::to_array<CodeRange>({{0x3400, 0x4dbf},
                                                            {0x4e00, 0x9fff},
                                                            {0xf900, 0xfaff},
                                                            {0x20000, 0x2a6df},
                                                            {0x2a700, 0x2b81f},
                                                            {0x2b920, 0x2ceaf},
                                                            {0x2f800, 0x2fa1f}});

constexpr std::string_view continuation_mark = "##";

// Gives `take` what becomes of the character: nothing, a space, itself or its parts.
template <typename Take>
void normalize_bert_character(char32_t code, const WordPiece::Options& options, const Take& take) {
  if (options.lower_case) code = unicode::to_lower(code);
  if (code < ' ' || code > '~') {
    const bool is_control = code == 0xfffd || is_in_ranges(code, control_ranges);
    if (is_control && !unicode::is_one_of(code, U"\t\n\r")) return;
    if (unicode::is_blank(unicode::category(code))) {
      code = ' ';
    } else if (options.strip_accents) {
      if (is_in_ranges(code, accent_ranges)) return;
      if (const auto [base, mark] = unicode::decompose(code); mark != 0) {
        normalize_bert_character(base, options, take);
        return normalize_bert_character(mark, options, take);
      }
    }
  }
  take(code);
}

std::uint64_t piece_key(std::string_view text, bool continues) {
  return hash_combine(continues ? 1 : 0, hash_bytes(text));
}

std::pair<std::string_view, bool> without_continuation_mark(std::string_view piece) {
  const bool continues = piece.starts_with(continuation_mark);
  return {piece.substr(continues ? continuation_mark.size() : 0), continues};
}

}  // namespace

// Takes a word's characters one by one, and gives out the pieces of each run as it ends.
class WordPiece::Cutter {
 public:
  Cutter(const WordPiece& vocabulary, std::vector<std::uint32_t>& numbers)
      : vocabulary_(&vocabulary), numbers_(&numbers) {}

  // `code` is normalized.
  void take(char32_t code) {
    const Options& options = vocabulary_->options_;
    if (code < 0x80 && unicode::is_word_part(unicode::category(code))) return extend_run(code);
    if (code == ' ') return end_run();
    const bool stands_alone = code < 0x80 || is_in_ranges(code, punctuation_ranges) ||
                              (options.split_ideographs && is_in_ranges(code, ideograph_ranges));
    if (stands_alone) end_run();
    extend_run(code);
    if (stands_alone) end_run();
  }

  void end_run() {
    const std::size_t before = numbers_->size();
    if (characters_ > longest_run || !match_greedily({run_.data(), bytes_})) {
      numbers_->resize(before);
      numbers_->push_back(vocabulary_->unknown_);
    }
    characters_ = bytes_ = 0;
  }

 private:
  static constexpr std::size_t longest_run = 100;  // In characters. A longer one is unknown.

  void extend_run(char32_t code) {
    if (++characters_ > longest_run) return;
    bytes_ = static_cast<std::size_t>(utf8::unchecked::append(code, &run_[bytes_]) - run_.data());
  }

  bool match_greedily(std::string_view rest) {
    for (bool continues = false; !rest.empty(); continues = true) {
      std::size_t length = std::min(rest.size(), vocabulary_->longest_);
      std::uint32_t number = KeyIndex::missing;
      while (length > 0 &&
             (number = vocabulary_->find(rest.substr(0, length), continues)) == KeyIndex::missing) {
        --length;
      }
      if (length == 0) return false;
      numbers_->push_back(number);
      rest.remove_prefix(length);
    }
    return true;
  }

  const WordPiece* vocabulary_;
  std::vector<std::uint32_t>* numbers_;
  std::array<char, 4 * longest_run> run_;
  std::size_t bytes_ = 0;
  std::size_t characters_ = 0;
};

WordPiece::WordPiece(StringList pieces, Options options)
    : pieces_(std::move(pieces)), options_(options) {
  std::vector<std::uint64_t> keys;
  for (std::size_t number = 0; number < pieces_.size(); ++number) {
    const auto [text, continues] = without_continuation_mark(pieces_[number]);
    keys.push_back(piece_key(text, continues));
    longest_ = std::max(longest_, text.size());
  }
  index_ = KeyIndex(std::move(keys));
  unknown_ = number_of("[UNK]");
}

std::uint32_t WordPiece::find(std::string_view text, bool continues) const {
  return index_.find(piece_key(text, continues));
}

std::uint32_t WordPiece::number_of(std::string_view piece) const {
  const auto [text, continues] = without_continuation_mark(piece);
  const std::uint32_t number = find(text, continues);
  if (number == KeyIndex::missing) {
    throw Error(fmt::format("the vocabulary lacks the piece {}", quote(piece)));
  }
  return number;
}

void WordPiece::append_normalized(std::string_view word, std::string& out) const {
  for (std::size_t offset = 0; offset < word.size();) {
    normalize_bert_character(unicode::next(word, offset), options_,
                             [&out](char32_t code) { unicode::append(code, out); });
  }
}

void WordPiece::append(std::string_view word, std::vector<std::uint32_t>& numbers) const {
  const std::size_t before = numbers.size();
  Cutter cutter(*this, numbers);
  for (std::size_t offset = 0; offset < word.size();) {
    normalize_bert_character(unicode::next(word, offset), options_,
                             [&cutter](char32_t code) { cutter.take(code); });
  }
  cutter.end_run();
  if (numbers.size() == before) numbers.push_back(unknown_);
}

}  // namespace trellis
