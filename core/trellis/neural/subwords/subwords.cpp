// The steps are those of Hugging Face's tokenizers. Added tokens are found in the raw word; what
// lies between them is normalized; the other added tokens are found in that; and the algorithm cuts
// each stretch that is left as if it were a word.
#include <trellis/neural/subwords/subwords.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/neural/subwords/special_pieces.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

namespace trellis {
namespace {

void normalize_for(const Subwords::Algorithm& algorithm, std::string_view text, std::string& out) {
  out.clear();
  if (const auto* word_piece = std::get_if<WordPiece>(&algorithm)) {
    word_piece->append_normalized(text, out);
  } else if (const auto* unigram = std::get_if<Unigram>(&algorithm)) {
    unigram->normalizer().append_normalized(text, out);
  } else {
    out = text;
  }
}

void cut_normalized(const Subwords::Algorithm& algorithm, std::string_view text,
                    std::vector<std::uint32_t>& numbers, Subwords::Scratch& scratch) {
  if (const auto* byte_pairs = std::get_if<BytePairs>(&algorithm)) {
    byte_pairs->append(text, numbers, scratch.byte_pairs);
  } else if (const auto* unigram = std::get_if<Unigram>(&algorithm)) {
    unigram->append(text, numbers, scratch.unigram);
  } else if (text.find_first_not_of(' ') != std::string_view::npos) {
    std::get<WordPiece>(algorithm).append(text, numbers);
  }
}

bool is_inside_word(std::string_view text, std::size_t begin, std::size_t end) {
  const auto joins = [](char32_t code) {
    const unicode::Category category = unicode::category(code);
    return code == '_' || unicode::is_word_part(category) ||
           category == unicode::Category::ideograph || category == unicode::Category::mark;
  };
  return (begin > 0 && joins(unicode::previous(text, begin))) ||
         joins(unicode::first(text.substr(end)));
}

}  // namespace

// Finds added tokens from left to right, the longest at each place.
class AddedTokenFinder {
 public:
  void add(std::string_view text, const AddedToken& token) {
    constexpr std::size_t longest_allowed = 256;  // The time for each byte grows with this.
    if (text.size() > longest_allowed) {
      throw Error(fmt::format("the added token {} is past the limit of {} bytes", quote(text),
                              longest_allowed));
    }
    if (text.empty() || index_.add(hash_bytes(text)) < found_.size()) return;
    found_.push_back({token.number, token.is_whole_word});
    lengths_.insert(text.size());
  }

  // Appends the tokens' numbers, and gives each stretch around them to `take_rest`, all in order.
  template <typename Take>
  void split(std::string_view text, std::vector<std::uint32_t>& numbers,
             const Take& take_rest) const {
    std::size_t taken = 0;
    for (std::size_t begin = 0; begin < text.size();) {
      const auto [length, token] = longest_at(text.substr(begin));
      if (token != nullptr &&
          !(token->is_whole_word && is_inside_word(text, begin, begin + length))) {
        take_rest(text.substr(taken, begin - taken));
        numbers.push_back(token->number);
        taken = begin + length;
      }
      begin += length;
    }
    take_rest(text.substr(taken));
  }

 private:
  struct Found {
    std::uint32_t number;
    bool is_whole_word;
  };

  // If none begins there: the length of one character, and null.
  std::pair<std::size_t, const Found*> longest_at(std::string_view text) const {
    for (const std::size_t length : lengths_) {
      if (length > text.size()) continue;
      if (length < text.size() && !unicode::starts_code_point(text[length])) continue;
      const std::uint32_t index = index_.find(hash_bytes(text.substr(0, length)));
      if (index != KeyIndex::missing) return {length, &found_[index]};
    }
    std::size_t length = 0;
    unicode::next(text, length);
    return {length, nullptr};
  }

  KeyIndex index_;
  std::vector<Found> found_;
  std::set<std::size_t, std::greater<>> lengths_;
};

struct Subwords::Parts {
  Algorithm algorithm;
  std::vector<AddedToken> added;
  AddedTokenFinder in_raw;
  AddedTokenFinder in_normalized;
  std::uint32_t opening = 0;
  std::uint32_t closing = 0;
  std::uint32_t unknown = 0;
};

Subwords::Subwords(Algorithm algorithm, std::vector<AddedToken> added) {
  const auto parts =
      std::make_shared<Parts>(Parts{.algorithm = std::move(algorithm), .added = std::move(added)});
  parts_ = parts;
  const SpecialPieces special = std::holds_alternative<WordPiece>(parts->algorithm)
                                    ? bert_special_pieces
                                    : roberta_special_pieces;
  parts->opening = number_of_piece(pieces(), special.opening);
  parts->closing = number_of_piece(pieces(), special.closing);
  parts->unknown = number_of_piece(pieces(), special.unknown);
  std::string normalized;
  for (const AddedToken& token : parts->added) {
    if (token.is_normalized) {
      normalize_for(parts->algorithm, token.text, normalized);
      parts->in_normalized.add(normalized, token);
    } else {
      parts->in_raw.add(token.text, token);
    }
  }
}

const Subwords::Algorithm& Subwords::algorithm() const { return parts_->algorithm; }
std::span<const AddedToken> Subwords::added_tokens() const { return parts_->added; }
std::uint32_t Subwords::opening() const { return parts_->opening; }
std::uint32_t Subwords::closing() const { return parts_->closing; }

const StringList& Subwords::pieces() const {
  return std::visit([](const auto& one) -> const StringList& { return one.pieces(); }, algorithm());
}

std::size_t Subwords::size() const {
  std::size_t size = pieces().size();
  for (const AddedToken& token : parts_->added)
    size = std::max(size, std::size_t{token.number} + 1);
  return size;
}

void Subwords::append(std::string_view word, std::vector<std::uint32_t>& numbers,
                      Scratch& scratch) const {
  const auto* word_piece = std::get_if<WordPiece>(&algorithm());
  // It normalizes as it cuts.
  if (word_piece != nullptr && parts_->added.empty()) return word_piece->append(word, numbers);

  const std::size_t before = numbers.size();
  parts_->in_raw.split(word, numbers, [&](std::string_view raw) {
    normalize_for(algorithm(), raw, scratch.normalized);
    parts_->in_normalized.split(scratch.normalized, numbers, [&](std::string_view text) {
      cut_normalized(algorithm(), text, numbers, scratch);
    });
  });
  if (numbers.size() == before) numbers.push_back(parts_->unknown);
}

}  // namespace trellis
