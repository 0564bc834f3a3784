#pragma once

#include <trellis/encoders/encoder.hpp>
#include <trellis/encoders/recurrent/recurrent_network.hpp>

#include <vector>

namespace trellis {

/// An RNN, GRU or LSTM over embeddings, which gives each token a score for each label.
class RecurrentEncoder final : public Encoder {
 public:
  static constexpr std::string_view name = "recurrent";

  RecurrentEncoder(std::vector<Embedding> embeddings, RecurrentNetwork network);
  static std::shared_ptr<const Encoder> load(ArchiveReader& archive, const Settings& settings,
                                             int labels);
  /// What the table of embedding number `index` must be called.
  static std::string table_name(std::size_t index);

  std::span<const Embedding> embeddings() const { return embeddings_; }
  const RecurrentNetwork& network() const { return network_; }

  std::string_view kind() const override { return name; }
  std::unique_ptr<Workspace> make_workspace() const override;
  void inspect(std::size_t /*top_count*/, Inspection& result) const override {
    result.note_weights(embeddings_[0].table);
  }
  Settings save(ArchiveWriter& archive) const override;
  /// A network has no weights that it can do without, so it prunes none.
  std::shared_ptr<const Encoder> compressed(const Pruning& pruning) const override;

 private:
  std::vector<Embedding> embeddings_;
  RecurrentNetwork network_;
};

}  // namespace trellis
