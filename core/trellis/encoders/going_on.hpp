#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/encoders/trainable.hpp>

#include <memory>
#include <vector>

// What every encoder needs to go on from a trained one.
namespace trellis {

/// Carries weights from an old model's labels to a new model's.
class LabelMap {
 public:
  LabelMap() = default;
  /// The labels start afresh: every weight is 0.
  explicit LabelMap(int labels) : labels_(labels) {}
  /// The new labels begin with all of `old`. Each further one starts as a weighted mean of those,
  /// most of it O. A mean is never the greatest, so the new label wins nowhere until it is taught.
  LabelMap(const LabelSet& old, int labels);

  bool keeps_labels() const { return !shares_.empty(); }
  bool changes_nothing() const { return shares_.size() == labels_; }

  /// As floats, for a block that has a column for each old label.
  Block columns(const Block& old) const;
  /// Likewise, where the first lines of each row, or else the first rows, stand for the old labels.
  /// Any rows after those follow.
  Block rows(const Block& old, std::size_t old_labels) const;

 private:
  std::size_t labels_ = 0;
  std::vector<float> shares_;  // Of each old label in a further one.
};

/// How far a correction holds back the weights that affect much text: from 0, for not at all, to 1.
/// The less text it learns from, the less that text can show where a change would do harm.
struct Caution {
  explicit Caution(const Corpus& corpus);

  float of_old_labels = 1;
  float of_new_labels = 1;  ///< They have all to learn, and so are set free far sooner.
};

/// An encoder that does not learn. It scores each sentence once. It must score only tokens.
class FrozenEncoder final : public Trainable {
 public:
  /// Holds the encoder that `start` is before it has learnt. `corpus` must outlive this.
  FrozenEncoder(const Trainable& start, const Corpus& corpus, int labels);

  std::vector<Parameter> parameters() override { return {}; }
  void begin(Batch batch, ThreadPool& pool) override;
  void add_scores(Batch batch, std::size_t item, Lattice& lattice) override;
  void backward(Batch /*batch*/, GradientSink& /*sink*/, std::size_t /*first*/,
                ThreadPool& /*pool*/) override {}
  void freeze(Encoders& frozen) const override { frozen.push_back(encoder_); }

 private:
  std::shared_ptr<const Encoder> encoder_;
  const Corpus* corpus_;
  int labels_;
  std::unique_ptr<Encoder::Workspace> workspace_;
  std::vector<Floats> scores_;  // For each sentence that has been met: [tokens][stride].
};

}  // namespace trellis
