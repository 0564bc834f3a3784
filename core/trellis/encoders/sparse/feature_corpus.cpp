#include <trellis/encoders/sparse/feature_corpus.hpp>

#include <trellis/corpus/sentence_error.hpp>
#include <trellis/features/extractor.hpp>

#include <algorithm>
#include <cmath>

namespace trellis {
namespace {

// Sets each row's usage and magnitude, and returns how often each occurs.
std::vector<std::uint32_t> measure_rows(FeatureCorpus& features) {
  const std::size_t size = features.table.index.size();
  std::vector<std::uint32_t> counts(size);
  for (const FeatureRows& rows : features.sentences) {
    for (const std::uint32_t row : rows.ids) ++counts[row];
  }
  std::vector<float>& usage = features.table.usage;
  usage.resize(size);
  for (std::size_t row = 0; row < size; ++row) {
    usage[row] = std::sqrt(static_cast<float>(counts[row]));
  }
  if (std::ranges::all_of(features.sentences,
                          [](const FeatureRows& rows) { return rows.values.empty(); })) {
    return counts;
  }

  usage.assign(size, 0.0F);
  features.magnitudes.assign(size, 1.0F);
  for (const FeatureRows& rows : features.sentences) {
    for (std::size_t index = 0; index < rows.ids.size(); ++index) {
      const std::uint32_t row = rows.ids[index];
      usage[row] +=
          rows.value(index) * rows.value(index) / std::sqrt(static_cast<float>(counts[row]));
      features.magnitudes[row] = std::max(features.magnitudes[row], std::abs(rows.value(index)));
    }
  }
  return counts;
}

void drop_rare_rows(FeatureCorpus& features, const std::vector<std::uint32_t>& counts,
                    std::uint32_t min_count) {
  FeatureTable kept;
  std::vector<std::uint32_t> renumbered(counts.size(), KeyIndex::missing);
  for (std::uint32_t row = 0; row < counts.size(); ++row) {
    if (counts[row] < min_count) continue;
    renumbered[row] = kept.index.add(features.table.index.keys()[row]);
    if (renumbered[row] == kept.names.size()) kept.names.push_back(features.table.names[row]);
  }
  features.table = std::move(kept);
  FeatureRows remaining;
  for (FeatureRows& rows : features.sentences) {
    map_features(rows, remaining,
                 [&](std::uint32_t row, auto... /*place*/) { return renumbered[row]; });
    rows = remaining;
  }
}

}  // namespace

FeatureTable FeatureCorpus::finished(float scale, const Block& more) const {
  FeatureTable both = more.values.empty() ? FeatureTable() : table;
  simd::add_scaled(both.weights.values.data(), more.values.data(), 1, more.values.size());
  const FeatureTable& all = more.values.empty() ? table : both;
  FeatureTable learnt = all.select(all.rows_in_use());
  learnt.weights.scale(scale);
  if (start.index.size() == 0) return learnt;

  // A compressed table has no names and no usage, and so neither has the sum.
  FeatureTable sum = start;
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < learnt.index.size(); ++row) {
    rows.push_back(sum.index.add(learnt.index.keys()[row]));
    if (!start.names.empty() && rows.back() == sum.names.size())
      sum.names.push_back(learnt.names[row]);
    if (start.usage.empty()) continue;
    sum.usage.resize(sum.index.size());
    sum.usage[rows.back()] = std::hypot(sum.usage[rows.back()], learnt.usage[row]);
  }
  Block& weights = sum.weights;
  weights.shape.rows = sum.index.size();
  weights.values.resize(weights.shape.rows * weights.width());
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    simd::add_scaled(weights.row(rows[row]), learnt.weights.row(row), 1, weights.width());
  }
  return sum;
}

FeatureCorpus FeatureCorpus::extract(const Corpus& corpus, const FeatureSet& features,
                                     const FeatureSet::Lines& lines, int min_count,
                                     FeatureTable start) {
  FeatureCorpus result{.sentences = std::vector<FeatureRows>(corpus.sentences.size()),
                       .start = std::move(start)};
  FeatureTable& table = result.table;
  Extractor extractor(features, {.names_features = true});
  FeatureKeys keys;
  std::string name;
  const auto row_of = [&](std::uint64_t key, std::size_t token, std::uint32_t index) {
    const std::uint32_t row = table.index.add(key);
    if (row == table.names.size()) {
      name.clear();
      extractor.append_name(lines, static_cast<int>(token), index - keys.begin(token), name);
      table.names.push_back(name);
    }
    return row;
  };
  for (std::size_t index = 0; index < corpus.sentences.size(); ++index) {
    at_sentence(corpus.locate(index, 0).file, corpus.sentences[index], [&] {
      extractor.load(corpus.sentences[index]);
      extractor.extract(lines, keys);
    });
    if (std::ranges::all_of(keys.values, [](float value) { return value == 1; })) {
      keys.values.clear();
    }
    for (const std::uint64_t key : keys.ids) table.index.prefetch(key);
    map_features(keys, result.sentences[index], row_of);
    if (result.start.index.size() > 0) result.start.look_up(keys, result.start_rows.emplace_back());
  }

  const std::vector<std::uint32_t> counts = measure_rows(result);
  if (min_count > 1) {
    drop_rare_rows(result, counts, min_count);
    measure_rows(result);
  }
  return result;
}

}  // namespace trellis
