#include <trellis/features/feature_storage.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>

#include <utility>

namespace trellis {

Settings save_feature_set(const FeatureSet& features, ArchiveWriter& archive) {
  StringList names;
  for (const WordList& list : features.lists) {
    const std::string prefix = fmt::format("lists.{}", names.size());
    archive.put_keys(prefix + ".keys", list.prefixes);
    archive.put_integers(prefix + ".is_entry", list.is_entry);
    names.push_back(list.name);
  }
  if (!names.empty()) archive.put_strings("lists.names", names);
  if (!features.clusters.empty()) {
    archive.put_keys("clusters.keys", features.clusters.words);
    archive.put_integers("clusters.indices", features.clusters.cluster_of);
    archive.put_strings("clusters.names", features.clusters.names);
  }
  const auto& computed = features.written.computed;
  if (computed && !computed->empty()) archive.put_integers(std::string(computed_mark), {});
  return {{"template", features.written.text}};
}

std::shared_ptr<const FeatureSet> load_feature_set(const ArchiveReader& archive,
                                                   const Settings& settings,
                                                   std::shared_ptr<ComputedTransforms> computed) {
  std::vector<WordList> lists;
  const StringList names =
      archive.has("lists.names") ? archive.get_strings("lists.names") : StringList();
  if (names.size() > limits::template_lines) throw Error("it has too many word lists");
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::string prefix = fmt::format("lists.{}", index);
    WordList list{.name = std::string(names[index]),
                  .prefixes = archive.get_keys(prefix + ".keys")};
    list.is_entry = archive.get_integers(prefix + ".is_entry", list.prefixes.size(), 2);
    lists.push_back(std::move(list));
  }
  Clusters clusters;
  if (archive.has("clusters.keys")) {
    clusters.words = archive.get_keys("clusters.keys");
    clusters.names = archive.get_strings("clusters.names");
    clusters.cluster_of =
        archive.get_integers("clusters.indices", clusters.words.size(), clusters.names.size());
  }
  return std::make_shared<FeatureSet>(
      Template::parse(setting(settings, "template"), "its template", std::move(computed)),
      std::move(lists), std::move(clusters));
}

void save_feature_table(const FeatureTable& table, ArchiveWriter& archive) {
  const std::string& name = table.weights.name;
  archive.put_keys(name + ".keys", table.index);
  archive.put_block(table.weights);
  if (!table.names.empty()) archive.put_strings(name + ".names", table.names);
  if (!table.usage.empty()) archive.put_floats(name + ".usage", table.usage);
}

FeatureTable load_feature_table(ArchiveReader& archive, const std::string& name, int labels,
                                int depth, bool may_forbid) {
  FeatureTable table{.index = archive.get_keys(name + ".keys")};
  const std::size_t rows = table.index.size();
  table.weights = archive.get_block(
      name, {rows, static_cast<std::size_t>(labels), static_cast<std::size_t>(depth)}, may_forbid);
  if (archive.has(name + ".usage")) table.usage = archive.get_floats(name + ".usage", rows);
  if (archive.has(name + ".names")) {
    table.names = archive.get_strings(name + ".names");
    if (table.names.size() != rows) throw Error("its features and their names differ in number");
  }
  return table;
}

}  // namespace trellis
