#include <trellis/encoders/going_on.hpp>
#include <trellis/neural/kernels/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace trellis {

LabelMap::LabelMap(const LabelSet& old, int labels)
    : labels_(labels), shares_(old.size(), 1.0F / static_cast<float>(old.size())) {
  const int outside = old.find("O");
  if (outside == LabelSet::missing) return;
  constexpr float share_of_outside = 0.95F;
  for (float& share : shares_) share *= 1 - share_of_outside;
  shares_[outside] += share_of_outside;
}

Block LabelMap::columns(const Block& old) const {
  Block result(old.name, {old.shape.rows, labels_, old.shape.depth});
  for (std::size_t row = 0; row < old.shape.rows && keeps_labels(); ++row) {
    for (std::size_t line = 0; line < old.shape.depth; ++line) {
      float* weights = result.row(row) + line * result.stride();
      for (std::size_t label = 0; label < shares_.size(); ++label) {
        weights[label] = old.at(row, line * old.stride() + label);
      }
      std::fill(weights + shares_.size(), weights + labels_,
                std::inner_product(shares_.begin(), shares_.end(), weights, 0.0F));
    }
  }
  return result;
}

Block LabelMap::rows(const Block& old, std::size_t old_labels) const {
  const bool by_lines = old.shape.depth > 1;
  const std::size_t groups = by_lines ? old.shape.rows : 1;
  const std::size_t others = by_lines ? 0 : old.shape.rows - old_labels;
  Block result(old.name,
               {by_lines ? groups : labels_ + others, old.shape.columns, by_lines ? labels_ : 1});
  if (!keeps_labels()) return result;
  const Block floats = block_as_floats(old);
  const std::size_t stride = old.stride();
  for (std::size_t group = 0; group < groups; ++group) {
    const float* from = floats.row(group);
    float* to = result.row(group);
    std::copy_n(from, old_labels * stride, to);
    std::copy_n(from + old_labels * stride, others * stride, to + labels_ * stride);
    for (std::size_t label = old_labels; label < labels_; ++label) {
      for (std::size_t source = 0; source < old_labels; ++source) {
        simd::add_scaled(to + label * stride, from + source * stride, shares_[source], stride);
      }
    }
  }
  return result;
}

Caution::Caution(const Corpus& corpus) {
  const auto tokens = static_cast<double>(corpus.token_count());
  constexpr double few_tokens = 500;
  of_old_labels = static_cast<float>(std::pow(few_tokens / std::max(few_tokens, tokens), 0.18));
  // A new label starts just behind O. Taught freely by a sentence or two, it would pass O
  // everywhere.
  constexpr double held_up_to = 40;
  constexpr double free_from = 250;
  const double share = std::log(free_from / tokens) / std::log(free_from / held_up_to);
  of_new_labels = static_cast<float>(std::clamp(share, 0.0, 1.0));
}

FrozenEncoder::FrozenEncoder(const Trainable& start, const Corpus& corpus, int labels)
    : encoder_(start.origin), corpus_(&corpus), labels_(labels), scores_(corpus.sentences.size()) {
  if (!encoder_) {
    Encoders frozen;
    start.freeze(frozen);
    encoder_ = frozen[0];
  }
  workspace_ = encoder_->make_workspace();
}

void FrozenEncoder::begin(Batch batch, ThreadPool& /*pool*/) {
  Lattice lattice;
  for (const BatchItem& item : batch) {
    if (!scores_[item.sentence].empty()) continue;
    const Sentence& sentence = corpus_->sentences[item.sentence];
    lattice.reset(static_cast<int>(sentence.size()), labels_);
    workspace_->encode(sentence, lattice);
    scores_[item.sentence].assign(lattice.node(0), lattice.node(lattice.tokens()));
  }
}

void FrozenEncoder::add_scores(Batch batch, std::size_t item, Lattice& lattice) {
  const Floats& scores = scores_[batch[item].sentence];
  simd::add_scaled(lattice.node(0), scores.data(), 1, scores.size());
}

}  // namespace trellis
