#pragma once

#include <trellis/encoders/encoder.hpp>
#include <trellis/features/feature_set.hpp>
#include <trellis/features/feature_table.hpp>

namespace trellis {

/// An HMM's emissions. The template's lines run from the most telling (the word) to the least (its
/// shape alone), and the first that the table knows is the event that a token stands for. Its row
/// is log P(event | label). So events divide all possible words among them, and each label's
/// probabilities sum to 1 over the rows. A word that no line covers has probability 0.
class EmissionEncoder final : public Encoder {
 public:
  static constexpr std::string_view name = "emissions";

  EmissionEncoder(std::shared_ptr<const FeatureSet> features, FeatureTable events);
  static std::shared_ptr<const Encoder> load(ArchiveReader& archive, const Settings& settings,
                                             int labels);

  const FeatureSet& features() const { return *features_; }
  const std::shared_ptr<const FeatureSet>& shared_features() const { return features_; }
  const FeatureTable& events() const { return events_; }
  /// log P(event | label).
  float log_probability(std::uint32_t event, int label) const {
    return events_.weights.at(event, label) + correction_[label];
  }
  /// Adds that for every label; for KeyIndex::missing, minus infinity.
  void add_event(std::uint32_t event, float* node) const;

  std::string_view kind() const override { return name; }
  std::unique_ptr<Workspace> make_workspace() const override;
  bool may_forbid() const override;
  std::unique_ptr<Explainer> make_explainer() const override;
  void inspect(std::size_t top_count, Inspection& result) const override;
  Settings save(ArchiveWriter& archive) const override;
  std::shared_ptr<const Encoder> compressed(const Pruning& pruning) const override;

 private:
  std::shared_ptr<const FeatureSet> features_;
  FeatureTable events_;
  Floats correction_;  // [stride]: what makes quantised probabilities sum to 1 again
};

/// The first of `keys` that `index` knows: its place among them and its row, which is
/// KeyIndex::missing if there is none.
std::pair<std::size_t, std::uint32_t> first_known(const KeyIndex& index,
                                                  std::span<const std::uint64_t> keys);

}  // namespace trellis
