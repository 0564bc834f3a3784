#include <trellis/features/feature_set.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace trellis {

FeatureSet::FeatureSet(Template features, std::vector<WordList> word_lists, Clusters word_clusters)
    : written(std::move(features)),
      lists(std::move(word_lists)),
      clusters(std::move(word_clusters)) {
  columns.push_back({.index = 0, .views = {{Transform{Transform::Kind::lower}}}});
  const auto plan = [this](const std::vector<TemplateLine>& lines, Lines& planned) {
    for (const TemplateLine& line : lines) {
      planned.push_back(
          {.written = &line, .seed = line.seed, .is_real_valued = line.is_real_valued()});
      for (const Cell& cell : line.cells) planned.back().reads.push_back(resolve(cell, line));
    }
  };
  plan(written.nodes, nodes);
  plan(written.edges, edges);
}

FeatureSet::Read FeatureSet::resolve(const Cell& cell, const TemplateLine& line) {
  const Location where{written.name, line.number};
  Read read{.kind = cell.kind, .row = cell.row, .source = static_cast<std::size_t>(cell.column)};
  reach = std::max(reach, std::abs(cell.row));
  input_columns = std::max(input_columns, read.source + 1);
  reads_attributes |= cell.kind == Cell::Kind::attributes;

  if (cell.kind == Cell::Kind::list) {
    read.source = std::ranges::find(lists, cell.list, &WordList::name) - lists.begin();
    if (read.source == lists.size()) {
      throw Error(where, fmt::format("there is no word list {}; give it with --word-list NAME=FILE",
                                     quote(cell.list)));
    }
  } else if (cell.kind == Cell::Kind::text) {
    if (clusters.empty() && cell.reads_clusters()) {
      throw Error(where, "this line needs word clusters; give them with --clusters FILE");
    }
    read.source = std::ranges::find(columns, cell.column, &Column::index) - columns.begin();
    if (read.source == columns.size()) columns.push_back({.index = cell.column});
    auto& views = columns[read.source].views;
    read.view = std::ranges::find(views, cell.transforms) - views.begin();
    if (read.view == views.size()) views.push_back(cell.transforms);
  }
  return read;
}

}  // namespace trellis
