#include <trellis/corpus/formats/grid/layers.hpp>

#include <trellis/corpus/label_dialects.hpp>

#include <algorithm>
#include <array>

namespace trellis {
namespace {

/// The cell as a label such as B-PER; empty if it is in no span.
std::string typed_label(std::string_view cell) {
  if (is_span_label(cell)) return std::string(cell.size() > 1 ? cell : "");
  return with_prefix_first(cell).value_or("");
}

bool holds_chunks(const Grid& grid, std::size_t column) {
  const auto is_chunk = [](std::string_view cell) {
    constexpr auto phrases = std::to_array<std::string_view>(
        {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "NC", "VC", "PC"});
    return is_span_label(cell) && std::ranges::count(phrases, split_label(cell)->type) > 0;
  };
  const auto is_typed = [](std::string_view cell) { return !typed_label(cell).empty(); };
  return grid.share(column, is_chunk) * 2 > grid.share(column, is_typed);
}

std::size_t count_span_openings(const Grid& grid, std::size_t column) {
  std::size_t count = 0;
  std::string previous;
  for (std::size_t row = 0; row < grid.rows().size(); ++row) {
    std::string label = typed_label(grid.cell(row, column));
    if (!label.empty()) {
      const LabelParts parts = *split_label(label);
      const bool opens = parts.role == SpanRole::begin || parts.role == SpanRole::single;
      count += opens || previous.empty() || split_label(previous)->type != parts.type ? 1 : 0;
    }
    previous = std::move(label);
  }
  return count;
}

bool mostly_agree(const Grid& grid, std::size_t first, std::size_t second) {
  std::size_t marked = 0;
  std::size_t same = 0;
  for (std::size_t row = 0; row < grid.rows().size(); ++row) {
    const std::string one = typed_label(grid.cell(row, first));
    const std::string other = typed_label(grid.cell(row, second));
    marked += one.empty() && other.empty() ? 0 : 1;
    same += !one.empty() && one == other ? 1 : 0;
  }
  return same * 2 > marked;
}

}  // namespace

std::vector<std::size_t> find_layers(const Grid& grid, std::span<const std::size_t> columns) {
  std::vector<std::size_t> layers;
  for (const std::size_t column : columns) {
    if (grid.holds_span_labels(column) && !holds_chunks(grid, column)) layers.push_back(column);
  }
  return layers;
}

std::optional<std::size_t> fullest_layer(const Grid& grid, std::span<const std::size_t> layers) {
  std::optional<std::size_t> fullest;
  std::size_t most = 0;
  for (const std::size_t layer : layers) {
    const std::size_t spans = count_span_openings(grid, layer);
    if (spans > most) fullest = layer;
    most = std::max(most, spans);
  }
  return fullest && mostly_agree(grid, *fullest, layers.back()) ? layers.back() : fullest;
}

}  // namespace trellis
