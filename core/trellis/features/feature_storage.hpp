#pragma once

#include <trellis/features/feature_set.hpp>
#include <trellis/features/feature_table.hpp>
#include <trellis/storage/archive.hpp>

#include <memory>
#include <string>

// Templates, their lexicons and their tables, in a model file.
namespace trellis {

/// An empty tensor that is there only if the template has a computed transform.
inline constexpr std::string_view computed_mark = "template.computed";

Settings save_feature_set(const FeatureSet& features, ArchiveWriter& archive);
/// If `computed` is null, only the plain transforms are known.
std::shared_ptr<const FeatureSet> load_feature_set(
    const ArchiveReader& archive, const Settings& settings,
    std::shared_ptr<ComputedTransforms> computed = nullptr);

/// Under the name of its weights.
void save_feature_table(const FeatureTable& table, ArchiveWriter& archive);
/// `depth` is 1, or the label count for rows of label pairs.
FeatureTable load_feature_table(ArchiveReader& archive, const std::string& name, int labels,
                                int depth, bool may_forbid = false);

}  // namespace trellis
