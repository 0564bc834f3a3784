#include <trellis/encoders/batch_workspace.hpp>

#include <functional>

namespace trellis {
namespace {

bool is_among(const Sentence& sentence, std::span<const Sentence> sentences) {
  const std::less<> is_before;
  return !is_before(&sentence, sentences.data()) &&
         is_before(&sentence, sentences.data() + sentences.size());
}

}  // namespace

void BatchWorkspace::expect(std::span<const Sentence> sentences) {
  expected_ = sentences;
  scored_ = {};
}

void BatchWorkspace::encode(const Sentence& sentence, Lattice& lattice) {
  if (sentence.size() == 0) return;
  std::span<const Sentence> batch = scored_;
  if (!is_among(sentence, batch)) {
    const bool is_expected = is_among(sentence, expected_);
    batch = is_expected ? expected_.subspan(&sentence - expected_.data()) : std::span(&sentence, 1);
    first_rows_.clear();
    for (std::size_t tokens = 0; const Sentence& next : batch) {
      if (tokens > 0 && tokens + next.size() > batch_tokens) break;
      first_rows_.push_back(tokens);
      tokens += next.size();
    }
    batch = batch.first(first_rows_.size());
    scored_ = {};
    scores_ = score_batch(batch);
    // Any other may be refilled before the next call.
    if (is_expected) scored_ = batch;
  }
  simd::add_scaled(lattice.node(0), scores_.row(first_rows_[&sentence - batch.data()]), 1,
                   sentence.size() * lattice.stride());
}

}  // namespace trellis
