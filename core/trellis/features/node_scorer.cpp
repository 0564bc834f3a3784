// Most features depend on one cell alone: a word's suffixes, the shape of the word before. Their
// rows are summed once, when a cell is first met, into one row for each offset at which a token can
// see that cell. A token then adds those few sums, and looks up only the features that join cells.
//
// A new word costs what the plain way would, so this never loses by more than the memory. That is
// bounded: when the cache is full it starts afresh, and the frequent words are soon back. Results
// do not depend on what was cached, since the sums are always made the same way.
#include <trellis/features/node_scorer.hpp>

#include <trellis/base/hash.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/features/row_sums.hpp>

#include <algorithm>
#include <concepts>

namespace trellis {
namespace {

constexpr std::size_t cache_budget = 48 * limits::mebibyte;

// Whether a token needs this view of a cell even after the cell's sums are made.
bool is_read_later(const FeatureSet& features, const FeatureSet::Lines& others, std::size_t column,
                   std::size_t view) {
  const auto reads_it = [=](const FeatureSet::Line& line) {
    return std::ranges::any_of(line.reads, [=](const FeatureSet::Read& read) {
      return read.kind == Cell::Kind::text && read.source == column && read.view == view;
    });
  };
  const bool is_for_lists = column == 0 && view == 0 && !features.lists.empty();
  return is_for_lists || std::ranges::any_of(others, reads_it) ||
         std::ranges::any_of(features.edges, reads_it);
}

}  // namespace

template <typename Sum>
NodeScorer<Sum>::NodeScorer(const FeatureSet& features, const FeatureTable& table)
    : table_(&table), extractor_(features, {.cache_capacity = plan(features)}) {
  // Compression drops most features, so that most look-ups find nothing.
  if (table.weights.is_quantized()) filter_ = KeyFilter(table.index);
}

// Sorts the lines into groups, and returns how many cells of each column the memory allows.
template <typename Sum>
std::size_t NodeScorer<Sum>::plan(const FeatureSet& features) {
  columns_.resize(features.columns.size());
  for (const FeatureSet::Line& line : features.nodes) {
    const FeatureSet::Read first = line.reads.empty() ? FeatureSet::Read{} : line.reads[0];
    if (!std::ranges::all_of(line.reads, [&](const FeatureSet::Read& read) {
          return read.kind == Cell::Kind::text && read.source == first.source &&
                 read.row == first.row;
        })) {
      others_.push_back(line);
      continue;
    }
    std::vector<Group>& groups = columns_[first.source].groups;
    const std::size_t group = std::ranges::find(groups, first.row, &Group::row) - groups.begin();
    if (group == groups.size()) groups.push_back({.row = first.row});
    groups[group].lines.push_back(line);
  }

  std::size_t entry_bytes = 0;
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    entry_bytes += columns_[column].groups.size() * table_->weights.width() * sizeof(Sum) +
                   (features.columns[column].views.size() + 4) * sizeof(std::uint64_t);
    for (std::size_t view = 0; view < features.columns[column].views.size(); ++view) {
      if (!is_read_later(features, others_, column, view)) {
        columns_[column].summed_views.push_back(view);
      }
    }
  }
  return cache_budget / entry_bytes;
}

template <typename Sum>
void NodeScorer<Sum>::ask_for(FeatureKeys& keys) const {
  filter_.sift(keys.ids);
  table_->prefetch(keys);
}

// Adds the rows that were last found: a sum for each token, or for each group of each new cell.
template <typename Sum>
void NodeScorer<Sum>::add_weights(Sum* sums) const {
  const Block& weights = table_->weights;
  if constexpr (std::same_as<Sum, float>) {
    table_->add_rows(rows_, sums);
  } else {
    simd::add_token_rows(sums, weights.integers.data(), weights.width(), rows_);
  }
}

template <typename Sum>
void NodeScorer<Sum>::sum_new_entries(std::size_t column) {
  ColumnSums& cached = columns_[column];
  CellCache& cache = extractor_.cache(column);
  if (cached.entries == cache.size()) return;

  keys_.clear();
  for (std::uint32_t entry = cached.entries; entry < cache.size(); ++entry) {
    for (const Group& group : cached.groups) {
      for (const FeatureSet::Line& line : group.lines) {
        std::uint64_t key = line.seed;
        for (const FeatureSet::Read& read : line.reads) {
          key = hash_combine(key, cache.hash(entry, read.view));
        }
        keys_.ids.push_back(key);
      }
      keys_.ends.push_back(static_cast<std::uint32_t>(keys_.ids.size()));
    }
  }
  ask_for(keys_);
  for (const std::size_t view : cached.summed_views) cache.forget(view);
  table_->find_rows(keys_, rows_);

  const std::size_t width = table_->weights.width();
  const std::size_t first = cached.entries * cached.groups.size();
  cached.sums.resize(first * width);
  // Once the text proves long, one step to full size spares the copies and the page faults of many.
  if (first * width * sizeof(Sum) > cache_budget / 256) {
    cached.sums.reserve(cache_budget / sizeof(Sum));
  }
  cached.sums.resize((first + rows_.ends.size()) * width);
  add_weights(cached.sums.data() + first * width);
  cached.entries = cache.size();
}

template <typename Sum>
void NodeScorer<Sum>::pick_sums(std::size_t column, int tokens) {
  ColumnSums& cached = columns_[column];
  const CellCache& cache = extractor_.cache(column);
  const std::size_t count = cached.groups.size();
  const std::size_t width = table_->weights.width();
  if (count == 0) return;
  cached.picked.ids.resize(tokens * count);
  cached.picked.ends.resize(tokens);
  for (int token = 0; token < tokens; ++token) cached.picked.ends[token] = (token + 1) * count;
  const std::uint32_t* entries = cache.entries();
  for (std::size_t group = 0; group < count; ++group) {
    const std::uint32_t* seen = entries + cached.groups[group].row;
    std::uint32_t* picked = cached.picked.ids.data() + group;
    for (int token = 0; token < tokens; ++token)
      picked[token * count] = seen[token] * count + group;
  }
  // A column of few different cells, such as parts of speech, stays in the processor's cache.
  if (cached.sums.size() * sizeof(Sum) < cache_budget / 512) return;
  const auto* sums = reinterpret_cast<const std::byte*>(cached.sums.data());
  const std::size_t bytes = count * width * sizeof(Sum);
  for (int token = 0; token < tokens; ++token) {
    prefetch_all({sums + entries[token] * bytes, std::min<std::size_t>(bytes, 1024)});
  }
}

template <typename Sum>
void NodeScorer<Sum>::add_all(Sum* totals) const {
  for (const ColumnSums& cached : columns_) {
    simd::add_token_rows(totals, cached.sums.data(), table_->weights.width(), cached.picked);
  }
  add_weights(totals);
}

// Each table is asked for its rows one stage before they are used.
template <typename Sum>
void NodeScorer<Sum>::score(const Sentence& sentence, Lattice& lattice) {
  extractor_.load(sentence);
  // Before anything that may refuse the sentence, or the old sums would be taken for the new cells.
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (extractor_.was_cleared(column)) columns_[column].entries = 0;
  }
  extractor_.extract(others_, other_keys_);
  ask_for(other_keys_);
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    sum_new_entries(column);
    pick_sums(column, lattice.tokens());
  }
  table_->find_rows(other_keys_, rows_);
  if constexpr (std::same_as<Sum, float>) {
    add_all(lattice.node(0));
  } else {
    totals_.assign(lattice.tokens() * lattice.stride(), 0);
    add_all(totals_.data());
    simd::add_scaled(lattice.node(0), totals_.data(), table_->weights.scales[0], totals_.size());
  }
}

template class NodeScorer<float>;
template class NodeScorer<std::int16_t>;

bool sums_in_integers(const FeatureSet& features, const FeatureTable& table) {
  return table.weights.scales.size() == 1 && features.nodes.size() <= INT16_MAX / 128 &&
         std::ranges::none_of(features.nodes, &FeatureSet::Line::is_real_valued);
}

}  // namespace trellis
