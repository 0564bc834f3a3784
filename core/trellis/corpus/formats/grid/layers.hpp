#pragma once

#include <trellis/corpus/formats/grid/grid.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

// Choosing among several columns of span labels.
namespace trellis {

/// Those of `columns` that hold span labels, but for syntactic chunks, which a corpus of entities
/// has as input.
std::vector<std::size_t> find_layers(const Grid& grid, std::span<const std::size_t> columns);

/// The layer with the most spans, and of equals the first, since inner and finer layers come later.
/// If the last layer mostly agrees with that one, it is a second opinion, such as a prediction
/// beside the gold labels, and by custom it is the one to take. Nothing if no layer has a span.
std::optional<std::size_t> fullest_layer(const Grid& grid, std::span<const std::size_t> layers);

}  // namespace trellis
