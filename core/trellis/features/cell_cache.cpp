#include <trellis/features/cell_cache.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/text/fold.hpp>
#include <trellis/text/quotes.hpp>

#include <algorithm>
#include <span>

namespace trellis {

CellCache::CellCache(const FeatureSet& features, std::size_t column, std::size_t capacity,
                     bool keeps_text)
    : features_(&features),
      column_(&features.columns[column]),
      view_count_(column_->views.size()),
      capacity_(capacity),
      keeps_text_(keeps_text),
      hashes_(view_count_),
      in_order_(view_count_),
      buffers_(limits::template_cells) {
  start_afresh();
}

// The first entries stand for the cells outside a sentence: _B-2, _B-1, _B+1, _B+2, as in CRF++.
void CellCache::start_afresh() {
  index_.clear();
  for (auto& hashes : hashes_) hashes.clear();
  forgotten_.assign(view_count_, 0);
  texts_.clear();
  for (int offset = -features_->reach; offset <= features_->reach; ++offset) {
    if (offset == 0) continue;
    const std::string name = fmt::format("{}{}", offset < 0 ? "_B" : "_B+", offset);
    index_.add(~hash_bytes(name));
    for (std::size_t view = 0; view < view_count_; ++view) add_view(view, name);
  }
}

bool CellCache::load(const StringList& cells) {
  const bool is_full = size() >= capacity_;
  if (is_full) start_afresh();
  for (auto& hashes : in_order_) hashes.clear();
  const std::uint32_t reach = features_->reach;
  entries_.resize(cells.size() + 2 * reach);
  for (std::uint32_t offset = 0; offset < reach; ++offset) {
    entries_[offset] = offset;
    entries_[reach + cells.size() + offset] = reach + offset;
  }
  // All the slots are asked for first, so that the waits for them overlap.
  const std::size_t tokens = cells.size();
  cell_keys_.resize(tokens);
  cells_.resize(tokens);
  QuoteReader quotes;
  for (std::size_t token = 0; token < tokens; ++token) {
    cells_[token] =
        column_->index == 0 ? quotes.read(cells[token], token + 1 == tokens) : cells[token];
    cell_keys_[token] = hash_bytes(cells_[token]);
  }
  for (const std::uint64_t key : cell_keys_) index_.prefetch(key);
  for (std::size_t token = 0; token < tokens; ++token) {
    const std::uint32_t known = size();
    const std::uint32_t entry = index_.add(cell_keys_[token]);
    if (entry == known) add_views(cells_[token]);
    entries_[reach + token] = entry;
  }
  return is_full;
}

const std::uint64_t* CellCache::hashes_in_order(std::size_t view) {
  std::vector<std::uint64_t>& hashes = in_order_[view];
  if (hashes.empty()) {
    hashes.resize(entries_.size());
    std::ranges::transform(
        entries_, hashes.begin(),
        [all = hashes_[view].data()](std::uint32_t entry) { return all[entry]; });
  }
  return hashes.data() + features_->reach;
}

void CellCache::add_views(std::string_view cell) {
  if (column_->index == 0 && !QuoteReader::is_directed(cell)) {
    folded_.clear();
    append_folded(cell, folded_);
    cell = folded_;
  }
  // Most chains begin with `lower`.
  lower_.clear();
  append_lower(cell, lower_);
  for (std::size_t view = 0; std::span<const Transform> chain : column_->views) {
    const bool begins_lower = !chain.empty() && chain[0].kind == Transform::Kind::lower;
    std::string_view text = begins_lower ? lower_ : cell;
    for (std::size_t step = begins_lower ? 1 : 0; step < chain.size(); ++step) {
      text = apply(chain[step], text, buffers_[step]);
    }
    add_view(view++, text);
  }
}

void CellCache::add_view(std::size_t view, std::string_view text) {
  hashes_[view].push_back(hash_bytes(text));
  if (keeps_text_) texts_.push_back(text);
}

std::string_view CellCache::apply(const Transform& transform, std::string_view text,
                                  std::string& buffer) const {
  buffer.clear();
  switch (transform.kind) {
    case Transform::Kind::lower:
      append_lower(text, buffer);
      return buffer;
    case Transform::Kind::shape:
      append_shape(text, buffer);
      return buffer;
    case Transform::Kind::capital:
      return starts_with_capital(text) ? "yes" : "no";
    case Transform::Kind::cluster:
      return features_->clusters.find(text);
    case Transform::Kind::prefix:
      return prefix(text, transform.argument);
    case Transform::Kind::suffix:
      return suffix(text, transform.argument);
    case Transform::Kind::computed:
      features_->written.computed->append(transform.argument, text, buffer);
      return buffer;
  }
  return text;
}

}  // namespace trellis
