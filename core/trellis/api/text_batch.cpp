#include <trellis/api/text_batch.hpp>

#include <trellis/model/read_ahead.hpp>

#include <algorithm>

namespace trellis {

void TextBatch::start(const Decoding& decoding) {
  // One huge text should not leave its memory behind for good.
  constexpr std::size_t most_kept = 8192;
  if (sentences_.size() > most_kept) {
    sentences_ = std::vector<Sentence>();
    taggings_ = std::vector<Tagging>();
    segmentation_ = Segmentation();
  }
  texts_.clear();
  count_ = tagged_sentences_ = tagged_texts_ = 0;
  options_ = decoding.resolve(tagger_.model().labels);
  rules_ = decoding.rules;
  documents_.emplace(tagger_, options_, rules_);
  pins_.reset();
  if (!options_.scoring.pins.empty()) pins_.emplace(options_.scoring.pins);
}

Sentence& TextBatch::next_sentence() {
  if (count_ == sentences_.size()) {
    sentences_.emplace_back();
    taggings_.resize(sentences_.size());
  }
  Sentence& sentence = sentences_[count_++];
  sentence.clear();
  sentence.columns.resize(1);
  return sentence;
}

Sentence& TextBatch::add_sentence() {
  texts_.push_back({{count_, count_ + 1}});
  return next_sentence();
}

void TextBatch::add(std::string_view text, TextOptions options) {
  segment(text, options, segmentation_);
  texts_.push_back({{count_, count_ + segmentation_.sentence_ends.size()}});

  const bool is_ascii = length_in(OffsetUnit::code_points, text) == text.size();
  std::size_t passed_bytes = 0;
  std::size_t passed_points = 0;
  const auto offset_of = [&](std::size_t byte) {
    if (is_ascii) return byte;
    const std::string_view more = text.substr(passed_bytes, byte - passed_bytes);
    passed_bytes = byte;
    return passed_points += length_in(OffsetUnit::code_points, more);
  };
  std::size_t token = 0;
  for (const std::size_t end : segmentation_.sentence_ends) {
    for (Sentence& sentence = next_sentence(); token < end; ++token) {
      const Range bytes = segmentation_.tokens[token];
      sentence.words().push_back(text.substr(bytes.begin, bytes.size()));
      sentence.offsets.push_back({offset_of(bytes.begin), offset_of(bytes.end)});
    }
  }
}

// A step is long enough for a network to fill its batches, and short enough to be interrupted.
std::size_t TextBatch::end_of_step(std::size_t limit) const {
  constexpr std::size_t tokens_in_step = 4096;
  if (documents_->needs_documents()) return limit;
  std::size_t end = tagged_sentences_;
  for (std::size_t tokens = 0; end < limit && tokens < tokens_in_step; ++end) {
    tokens += sentences_[end].size();
  }
  return end;
}

bool TextBatch::step() {
  // Under a solver each text is a document of its own, with its own report.
  const bool is_by_text = documents_->has_solver() && tagged_texts_ < texts_.size();
  const std::size_t limit = is_by_text ? texts_[tagged_texts_].sentences.end : count_;
  const std::size_t begin = tagged_sentences_;
  const std::size_t end = end_of_step(limit);
  if (end > begin) {
    std::vector<std::vector<Pin>> pins(pins_ ? end - begin : 0);
    for (std::size_t at = 0; at < pins.size(); ++at) {
      pins_->take(sentences_[begin + at].size(), pins[at]);
    }
    const std::span<const Sentence> some = sentences().subspan(begin, end - begin);
    const Expected expected(tagger_, some);
    const TaggedDocument& done = documents_->tag(some, "", pins);
    std::copy_n(done.taggings.begin(), end - begin, &taggings_[begin]);
    tagged_sentences_ = end;
  }
  if (is_by_text && end == limit) {
    texts_[tagged_texts_++].rules = documents_->report();
    documents_.emplace(tagger_, options_, rules_);
  }
  if (end < count_ || (is_by_text && tagged_texts_ < texts_.size())) return true;
  if (pins_) pins_->finish();
  return false;
}

}  // namespace trellis
