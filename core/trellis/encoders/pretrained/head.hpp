#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/encoders/pretrained/word_states.hpp>
#include <trellis/encoders/trainable.hpp>
#include <trellis/neural/layers/dropout.hpp>

namespace trellis {

/// A linear layer over remembered states. It scores held-out sentences during training, and no
/// model file has one: whole() joins it to its base at the end.
class HeadEncoder final : public Encoder {
 public:
  static constexpr std::string_view name = "head";

  HeadEncoder(std::shared_ptr<WordStates> states, Linear head);

  std::shared_ptr<const Encoder> whole() const { return states_->base().with_head(head_); }

  std::string_view kind() const override { return name; }
  std::unique_ptr<Workspace> make_workspace() const override;
  void inspect(std::size_t /*top_count*/, Inspection& /*result*/) const override {}
  Settings save(ArchiveWriter& archive) const override;
  std::shared_ptr<const Encoder> compressed(const Pruning& /*pruning*/) const override {
    return nullptr;
  }

 private:
  class Scorer;

  std::shared_ptr<WordStates> states_;
  Linear head_;
};

/// That layer in training, on a base that stands still.
class TrainableHead final : public Trainable {
 public:
  struct Options {
    bool has_dropout = false;
    int threads = 1;  ///< For the base to read the corpus with.
  };

  /// `corpus` must outlive it.
  TrainableHead(const Corpus& corpus, int labels, std::shared_ptr<WordStates> states,
                Options options);

  std::vector<Parameter> parameters() override { return {{&weights_}}; }
  void begin(Batch batch, ThreadPool& pool) override;
  void add_scores(Batch batch, std::size_t item, Lattice& lattice) override;
  void backward(Batch batch, GradientSink& sink, std::size_t first, ThreadPool& pool) override;
  void freeze(Encoders& frozen) const override;

 private:
  const Corpus* corpus_;
  std::shared_ptr<WordStates> states_;
  Standardization standardization_;
  Dropout dropout_;
  Block weights_;                        // [width, labels]
  std::vector<std::size_t> first_rows_;  // For each item of the batch, and one past the last.
  Buffer inputs_, scores_, d_scores_, d_weights_;
};

}  // namespace trellis
