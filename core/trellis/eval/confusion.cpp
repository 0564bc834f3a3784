#include <trellis/eval/confusion.hpp>

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>

namespace trellis {
namespace {

/// The labels by type, role and name, with O last.
std::vector<int> reading_order(const LabelSet& labels) {
  std::vector<int> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&labels](int label) {
    const bool is_outside = labels.type_of(label) == LabelSet::missing;
    const std::string_view type =
        is_outside ? std::string_view() : labels.type_name(labels.type_of(label));
    return std::tuple(is_outside, type, labels.role(label), std::string_view(labels.name(label)));
  });
  return order;
}

}  // namespace

std::vector<Confusion::Cell> Confusion::commonest_errors(std::size_t count) const {
  std::vector<Cell> cells;
  for (std::size_t gold = 0; gold < labels.size(); ++gold) {
    for (std::size_t predicted = 0; predicted < labels.size(); ++predicted) {
      if (gold != predicted && counts[gold][predicted] > 0) {
        cells.push_back({gold, predicted, counts[gold][predicted]});
      }
    }
  }
  std::ranges::stable_sort(cells, std::greater{}, &Cell::count);
  cells.resize(std::min(count, cells.size()));
  return cells;
}

Confusion count_confusions(const LabelSet& labels, std::span<const Path> gold,
                           std::span<const Path> predicted) {
  Confusion confusion;
  std::vector<std::size_t> places(labels.size());
  for (const int label : reading_order(labels)) {
    places[label] = confusion.labels.size();
    confusion.labels.push_back(labels.name(label));
  }
  confusion.counts.assign(places.size(), std::vector<std::size_t>(places.size()));
  confusion.totals.resize(places.size());
  for (std::size_t sentence = 0; sentence < gold.size(); ++sentence) {
    for (std::size_t token = 0; token < gold[sentence].size(); ++token) {
      const std::size_t row = places[gold[sentence][token]];
      const std::size_t column = places[predicted[sentence][token]];
      ++confusion.counts[row][column];
      ++confusion.totals[row].gold;
      ++confusion.totals[column].predicted;
      confusion.totals[row].correct += row == column ? 1 : 0;
    }
  }
  return confusion;
}

}  // namespace trellis
