// The unigram language model of SentencePiece (Kudo 2018). A cut of a word scores the sum of its
// pieces' log probabilities, and Viterbi's algorithm finds the best:
//
//     best[end] = max over begin of best[begin] + score(text[begin, end))
//
// A character that is no piece may be taken as unknown, at a score below any piece's.
#include <trellis/neural/subwords/unigram.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/neural/subwords/code_ranges.hpp>
#include <trellis/neural/subwords/special_pieces.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <limits>
#include <utility>

namespace trellis {

Unigram::Unigram(StringList pieces, std::vector<float> scores, CharacterMap normalizer)
    : pieces_(std::move(pieces)),
      scores_(std::move(scores)),
      normalizer_(std::move(normalizer)),
      unknown_(number_of_piece(pieces_, roberta_special_pieces.unknown)) {
  constexpr std::size_t longest_allowed = 256;  // The time for each byte grows with this.
  constexpr double unknown_penalty = 10;
  std::vector<std::uint64_t> keys;
  for (std::size_t number = 0; number < pieces_.size(); ++number) {
    const std::string_view piece = pieces_[number];
    if (piece.size() > longest_allowed) {
      throw Error(
          fmt::format("the piece {} is past the limit of {} bytes", quote(piece), longest_allowed));
    }
    // No text has the key of the empty string.
    keys.push_back(hash_bytes(is_special_piece(piece) ? "" : piece));
    longest_ = std::max(longest_, piece.size());
  }
  index_ = KeyIndex(std::move(keys));
  unknown_score_ = std::ranges::min(scores_) - unknown_penalty;
}

void Unigram::end_run(std::vector<std::uint32_t>& numbers, Scratch& scratch) const {
  const std::string_view run = scratch.run;
  auto& best = scratch.best;
  best.assign(run.size() + 1, {-std::numeric_limits<double>::infinity(), 0, unknown_});
  best[0].score = 0;
  for (std::size_t begin = 0; begin < run.size(); unicode::next(run, begin)) {
    for (std::size_t end = begin; end < run.size() && end - begin < longest_;) {
      const bool is_one_character = end == begin;
      unicode::next(run, end);
      const std::uint32_t piece = index_.find(hash_bytes(run.substr(begin, end - begin)));
      const bool is_known = piece != KeyIndex::missing;
      if (!is_known && !is_one_character) continue;
      const double score = best[begin].score + (is_known ? scores_[piece] : unknown_score_);
      if (score > best[end].score) best[end] = {score, begin, is_known ? piece : unknown_};
    }
  }

  const std::size_t before = numbers.size();
  for (std::size_t end = run.size(); end > 0; end = best[end].begin) {
    // Unknown characters in a row are one piece.
    const bool follows_unknown = numbers.size() > before && numbers.back() == unknown_;
    if (best[end].piece != unknown_ || !follows_unknown) numbers.push_back(best[end].piece);
  }
  std::ranges::reverse(std::span(numbers).subspan(before));
  scratch.run.clear();
}

void Unigram::append(std::string_view normalized, std::vector<std::uint32_t>& numbers,
                     Scratch& scratch) const {
  for (std::size_t end = 0; end < normalized.size();) {
    const std::size_t begin = end;
    const bool is_space = is_white_space(unicode::next(normalized, end));
    const std::string_view character = normalized.substr(begin, end - begin);
    if (is_space || character == word_mark) end_run(numbers, scratch);
    if (is_space) continue;
    if (scratch.run.empty()) scratch.run = word_mark;
    if (character != word_mark) scratch.run += character;
  }
  end_run(numbers, scratch);
}

}  // namespace trellis
