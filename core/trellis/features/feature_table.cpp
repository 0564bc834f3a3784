#include <trellis/features/feature_table.hpp>

#include <trellis/features/row_sums.hpp>

#include <utility>

namespace trellis {

// Slots and rows lie at random in tables much larger than the cache. Asking for all of a sentence's
// before using any lets the waits overlap.
void FeatureTable::look_up(const FeatureKeys& keys, FeatureRows& rows) const {
  prefetch(keys);
  find_rows(keys, rows);
}

void FeatureTable::prefetch(const FeatureKeys& keys) const {
  for (const std::uint64_t key : keys.ids) index.prefetch(key);
}

void FeatureTable::find_rows(const FeatureKeys& keys, FeatureRows& rows) const {
  map_features(keys, rows,
               [this](std::uint64_t key, auto... /*place*/) { return index.find(key); });
  prefetch(rows);
}

void FeatureTable::prefetch(const FeatureRows& rows) const { weights.prefetch(rows.ids); }

void FeatureTable::add_rows(const FeatureRows& rows, float* sums) const {
  if (rows.values.empty() && !weights.is_quantized()) {
    return simd::add_token_rows(sums, weights.values.data(), weights.width(), rows);
  }
  for (std::size_t token = 0; token < rows.ends.size(); ++token) {
    weights.add_rows(sums + token * weights.width(), rows.ids_of(token), rows.values_of(token));
  }
}

void FeatureTable::add_to_edges(const FeatureRows& rows, Lattice& lattice) const {
  lattice.make_positional();
  for (int token = 1; token < lattice.tokens(); ++token) {
    weights.add_rows(lattice.pair(token), rows.ids_of(token), rows.values_of(token));
  }
}

FeatureTable FeatureTable::select(std::span<const std::uint32_t> rows) const {
  FeatureTable selected{.weights = weights.select(rows)};
  std::vector<std::uint64_t> keys;
  for (const std::uint32_t row : rows) {
    keys.push_back(index.keys()[row]);
    if (!names.empty()) selected.names.push_back(names[row]);
    if (!usage.empty()) selected.usage.push_back(usage[row]);
  }
  selected.index = KeyIndex(std::move(keys), index.has_short_keys());
  return selected;
}

std::vector<std::uint32_t> FeatureTable::rows_in_use() const {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < index.size(); ++row) {
    if (simd::dot(weights.row(row), weights.row(row), weights.width()) > 0) rows.push_back(row);
  }
  return rows;
}

}  // namespace trellis
