#include <trellis/model/inspection.hpp>

#include <trellis/encoders/hmm/emission_encoder.hpp>
#include <trellis/encoders/sparse/sparse_encoder.hpp>
#include <trellis/encoders/transformer/bert_encoder.hpp>
#include <trellis/encoders/transitions/transition_encoder.hpp>

#include <algorithm>

namespace trellis {
namespace {

void inspect_table(const FeatureSet& features, const FeatureTable& table, float floor,
                   std::size_t top_count, Inspection& result) {
  result.template_text = features.written.text;
  result.feature_count += table.index.size();
  result.is_quantized = table.weights.is_quantized();
  if (table.names.empty()) return;
  std::vector<std::pair<float, std::uint32_t>> ranked;
  for (std::size_t label = 0; label < table.weights.shape.columns; ++label) {
    ranked.clear();
    for (std::uint32_t row = 0; row < table.index.size(); ++row) {
      if (table.weights.at(row, label) > floor) {
        ranked.emplace_back(-table.weights.at(row, label), row);
      }
    }
    const auto top = std::span(ranked).first(std::min(top_count, ranked.size()));
    std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(top));
    auto& listed = result.top_features.emplace_back();
    for (const auto& [cost, row] : top) listed.push_back({std::string(table.names[row]), -cost});
  }
}

}  // namespace

Inspection inspect(const Model& model, std::size_t top_count) {
  Inspection result;
  if (const auto* sparse = model.find_encoder<SparseEncoder>()) {
    inspect_table(sparse->features(), sparse->nodes(), 0, top_count, result);
    result.feature_count += sparse->edges().index.size();
  } else if (const auto* emissions = model.find_encoder<EmissionEncoder>()) {
    inspect_table(emissions->features(), emissions->events(), minus_infinity, top_count, result);
  }
  if (const auto* bert = model.find_encoder<BertEncoder>()) {
    result.is_quantized = bert->network().piece_embeddings.is_quantized();
  }
  if (const auto* transitions = model.find_encoder<TransitionEncoder>()) {
    const Block& weights = transitions->table().weights;
    for (std::size_t row = 0; row < weights.shape.rows; ++row) {
      result.transitions.emplace_back(weights.row(row), weights.row(row) + weights.shape.columns);
    }
  }
  return result;
}

}  // namespace trellis
