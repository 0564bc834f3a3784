#pragma once

#include <trellis/model/tagger.hpp>

#include <cstddef>
#include <span>
#include <vector>

// A network is faster on several sentences at once, and gives each the same scores as it would
// alone. These two let a Tagger see what is coming, while its caller still tags one at a time.
namespace trellis {

/// While this lives, `sentences` must stay as they are, and are best tagged in their order.
class Expected {
 public:
  Expected(Tagger& tagger, std::span<const Sentence> sentences) : tagger_(&tagger) {
    tagger.expect(sentences);
  }
  ~Expected() { tagger_->expect({}); }
  Expected(const Expected&) = delete;
  Expected& operator=(const Expected&) = delete;

 private:
  Tagger* tagger_;
};

/// For sentences that are made one by one.
class ReadAhead {
 public:
  explicit ReadAhead(Tagger& tagger)
      : tagger_(&tagger), expected_(tagger, {}), tokens_(tagger.gains_by_batches() ? 2048 : 0) {}

  /// The next sentence, which lasts until the next call, or null at the end. It gets them from
  /// `read`, which refills a sentence or returns false, and may be asked again after that.
  template <typename Read>
  const Sentence* next(Read&& read) {
    if (taken_ == count_) {
      tagger_->expect({});
      taken_ = count_ = 0;
      for (std::size_t tokens = 0; tokens <= tokens_; tokens += sentences_[count_++].size() + 1) {
        if (count_ == sentences_.size()) sentences_.emplace_back();
        if (!read(sentences_[count_])) break;
      }
      tagger_->expect(std::span(sentences_).first(count_));
    }
    return taken_ < count_ ? &sentences_[taken_++] : nullptr;
  }

 private:
  Tagger* tagger_;
  std::vector<Sentence> sentences_;
  Expected expected_;
  std::size_t tokens_;  // To read ahead.
  std::size_t count_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace trellis
