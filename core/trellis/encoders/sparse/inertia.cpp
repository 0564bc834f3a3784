// A dozen sentences that a model gets wrong are the worst sample of text that there is. Were all
// features to learn from them alike, "a capital" or "after 'in'" would take the blame, and other
// text would get worse. So a feature's steps are divided by a guess at how much text it affects,
// as in confidence-weighted learning (Dredze, Crammer and Pereira 2008). A mistake is then mended
// by the features that are particular to it. The more sentences there are, the fairer a sample they
// make, and the less this holds any feature back.
#include <trellis/encoders/sparse/inertia.hpp>

#include <trellis/features/extractor.hpp>

#include <algorithm>
#include <cmath>

namespace trellis {
namespace {

// Whether the line reads the token's own word whole, and not just its shape, suffix or cluster.
bool names_word(const FeatureSet::Line& line) {
  return std::ranges::any_of(line.written->cells, [](const Cell& cell) {
    return cell.kind == Cell::Kind::text && cell.row == 0 && cell.column == 0 &&
           std::ranges::count(cell.transforms, Transform::Kind::lower, &Transform::kind) ==
               std::ssize(cell.transforms);
  });
}

}  // namespace

void slow_general_features(const Corpus& corpus, const FeatureSet& features,
                           const FeatureSet::Lines& lines, const FeatureCorpus& extracted,
                           float strength, std::vector<float>& magnitudes) {
  // Each is a factor on a feature's inertia, by which its steps are divided.
  constexpr float of_any_feature = 0.25F;
  constexpr float of_general_line = 100;
  constexpr float of_pruned_row = 4;  // Its count is lost, but it was frequent enough to be kept.
  const KeyIndex& rows = extracted.table.index;
  FeatureSet::Lines particular;
  std::ranges::copy_if(lines, std::back_inserter(particular), names_word);
  const KeyIndex words = FeatureCorpus::extract(corpus, features, particular, 1).table.index;

  const FeatureTable& start = extracted.start;
  magnitudes.resize(rows.size(), 1);
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    const std::uint64_t key = rows.keys()[row];
    // A row's usage is the root of its count.
    float inertia = of_any_feature * std::max(1.0F, extracted.table.usage[row]);
    if (!particular.empty() && words.find(key) == KeyIndex::missing) inertia *= of_general_line;
    if (const std::uint32_t old = start.index.find(key); old != KeyIndex::missing) {
      inertia *= start.usage.empty()
                     ? of_pruned_row
                     : std::clamp(std::sqrt(start.usage[old]), 1.0F, 2 * of_pruned_row);
    }
    magnitudes[row] *= std::pow(inertia, strength);
  }
}

}  // namespace trellis
