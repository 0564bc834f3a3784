#pragma once

#include <trellis/encoders/encoder.hpp>
#include <trellis/features/feature_set.hpp>
#include <trellis/features/feature_table.hpp>

namespace trellis {

/// A linear model over a template's features.
class SparseEncoder final : public Encoder {
 public:
  static constexpr std::string_view name = "features";
  static constexpr const char* node_block = "features.nodes";
  static constexpr const char* edge_block = "features.edges";

  /// `edges` has no rows unless the template has B lines with cells.
  SparseEncoder(std::shared_ptr<const FeatureSet> features, FeatureTable nodes, FeatureTable edges);
  static std::shared_ptr<const Encoder> load(ArchiveReader& archive, const Settings& settings,
                                             int labels);
  /// The rest of load(), for a caller that has read the template.
  static std::shared_ptr<const Encoder> load_with(std::shared_ptr<const FeatureSet> features,
                                                  ArchiveReader& archive, int labels);

  const FeatureSet& features() const { return *features_; }
  const std::shared_ptr<const FeatureSet>& shared_features() const { return features_; }
  const FeatureTable& nodes() const { return nodes_; }
  const FeatureTable& edges() const { return edges_; }

  std::string_view kind() const override { return name; }
  std::unique_ptr<Workspace> make_workspace() const override;
  std::unique_ptr<Explainer> make_explainer() const override;
  void inspect(std::size_t top_count, Inspection& result) const override;
  Settings save(ArchiveWriter& archive) const override;
  std::shared_ptr<const Encoder> compressed(const Pruning& pruning) const override;

 private:
  std::shared_ptr<const FeatureSet> features_;
  FeatureTable nodes_;
  FeatureTable edges_;
};

/// Adds a table to an inspection. Only weights above `floor` can be top features.
void inspect_table(const FeatureSet& features, const FeatureTable& table, float floor,
                   std::size_t top_count, Inspection& result);

}  // namespace trellis
