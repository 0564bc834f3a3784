#pragma once

#include <trellis/encoders/recurrent/recurrent_network.hpp>
#include <trellis/encoders/setup.hpp>

namespace trellis {

/// An LSTM, GRU or plain RNN over embeddings. Sizes are rounded up to a multiple of simd::lanes.
class RecurrentSetup final : public EncoderSetup {
 public:
  Direction direction = Direction::both;
  int layers = 1;
  int hidden_size = 128;
  std::optional<int> word_size;
  int character_size = 32;
  int shape_size = 16;
  int piece_size = 64;
  std::optional<float> word_dropout;
  std::optional<NamedText> vectors;
  std::shared_ptr<const Encoder> pieces;  ///< One that has piece_embeddings().

  /// Has it read the word pieces of `model`, as widely as lets its compressed network fit in
  /// `bytes`. Returns false, and changes nothing, if the model has none or too many.
  bool fit_over_pieces(const TrainedEncoders& model, std::uint64_t bytes, std::size_t outputs);

  EncoderLoader loader() const override;
  std::unique_ptr<const Base> base_in(const TrainedEncoders& model) const override;
  std::vector<std::string_view> names() const override { return {"lstm", "gru", "rnn"}; }
  std::string_view name_in(const TrainedEncoders& model) const override;
  bool reads_clusters() const override { return true; }
  void declare(OptionSet& options, const LoadModel& load) override;
  void check(const TrainingRequest& request) const override;
  Plan defaults(const TrainingRequest& request, const TrainingData& data) const override;
  std::string describe(const TrainingRequest& request) const override;
  /// If the model also has sparse features, the network gets an embedding of each other column
  /// that they read.
  std::unique_ptr<Trainable> start(const TrainingRequest& request, const TrainingData& data,
                                   const Plan& plan) const override;

 private:
  std::size_t word_width() const {
    return simd::padded(word_size.value_or(pieces || vectors ? 0 : 64));
  }
  // A base was never taught what an unknown word is, since it has pieces for all of them.
  float word_dropout_in(const TrainingRequest& request) const {
    return word_dropout.value_or(request.tunes_base || request.gives_states ? 0 : 0.05F);
  }
  std::vector<Embedding> new_embeddings(const TrainingRequest& request,
                                        const TrainingData& data) const;
};

}  // namespace trellis
