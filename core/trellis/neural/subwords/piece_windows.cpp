#include <trellis/neural/subwords/piece_windows.hpp>

#include <algorithm>

namespace trellis {
namespace {

// Training BERT-base keeps about 0.6 MB for each row.
constexpr std::size_t most_group_rows = 1536;

}  // namespace

PieceWindows::PieceWindows(const Subwords& vocabulary, std::size_t positions)
    : vocabulary_(&vocabulary), room_(positions - 2) {}

void PieceWindows::clear() {
  sentences_ = 0;
  windows_.clear();
  pieces_.clear();
  words_.clear();
  group_starts_.clear();
}

// Returns the row of the first of `pieces`.
std::size_t PieceWindows::add_window(std::span<const std::uint32_t> pieces) {
  const std::size_t rows = pieces.size() + 2;
  if (group_starts_.empty() ||
      pieces_.size() + rows > group_starts_.back().pieces + most_group_rows) {
    group_starts_.push_back({windows_.size(), pieces_.size(), words_.size()});
  }
  windows_.push_back({pieces_.size() - group_starts_.back().pieces, rows});
  pieces_.push_back(vocabulary_->opening());
  pieces_.insert(pieces_.end(), pieces.begin(), pieces.end());
  pieces_.push_back(vocabulary_->closing());
  return windows_.back().first + 1;
}

void PieceWindows::add_sentence(const StringList& words) {
  sentence_pieces_.clear();
  word_starts_.clear();
  for (std::size_t word = 0; word < words.size(); ++word) {
    word_starts_.push_back(sentence_pieces_.size());
    vocabulary_->append(words[word], sentence_pieces_, scratch_);
  }
  const std::size_t total = sentence_pieces_.size();
  const std::size_t length = std::min(room_, total);
  const std::size_t context = room_ / 8;
  for (std::size_t word = 0; word < words.size();) {
    const std::size_t begin =
        std::min(word_starts_[word] - std::min(word_starts_[word], context), total - length);
    const std::size_t read_end = begin + length == total ? total : begin + length - context;
    const std::size_t row = add_window(std::span(sentence_pieces_).subspan(begin, length));
    for (; word < words.size() && word_starts_[word] < read_end; ++word) {
      const std::size_t end = word + 1 < words.size() ? word_starts_[word + 1] : total;
      words_.push_back({sentences_, static_cast<int>(word), row + word_starts_[word] - begin,
                        std::min(end, begin + length) - word_starts_[word]});
    }
  }
  ++sentences_;
}

PieceWindows::Group PieceWindows::group(std::size_t index) const {
  const Counts begin = group_starts_[index];
  const Counts end = index + 1 < group_count()
                         ? group_starts_[index + 1]
                         : Counts{windows_.size(), pieces_.size(), words_.size()};
  return {std::span(windows_).first(end.windows).subspan(begin.windows),
          std::span(pieces_).first(end.pieces).subspan(begin.pieces),
          std::span(words_).first(end.words).subspan(begin.words)};
}

}  // namespace trellis
