#include <trellis/encoders/sparse/sparse_encoder.hpp>

#include <trellis/encoders/sparse/pruning.hpp>
#include <trellis/features/computed_transforms.hpp>
#include <trellis/features/feature_storage.hpp>
#include <trellis/features/node_scorer.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

template <typename Sum>
class SparseWorkspace final : public Encoder::Workspace {
 public:
  explicit SparseWorkspace(const SparseEncoder& encoder)
      : encoder_(&encoder), scorer_(encoder.features(), encoder.nodes()) {}

  void encode(const Sentence& sentence, Lattice& lattice) override {
    scorer_.score(sentence, lattice);
    if (encoder_->features().edges.empty()) return;
    scorer_.extractor().extract(encoder_->features().edges, keys_);
    encoder_->edges().look_up(keys_, rows_);
    encoder_->edges().add_to_edges(rows_, lattice);
  }

 private:
  const SparseEncoder* encoder_;
  NodeScorer<Sum> scorer_;
  FeatureKeys keys_;
  FeatureRows rows_;
};

}  // namespace

SparseEncoder::SparseEncoder(std::shared_ptr<const FeatureSet> features, FeatureTable nodes,
                             FeatureTable edges)
    : features_(std::move(features)), nodes_(std::move(nodes)), edges_(std::move(edges)) {}

std::shared_ptr<const Encoder> SparseEncoder::load(ArchiveReader& archive, const Settings& settings,
                                                   int labels) {
  return load_with(load_feature_set(archive, settings, make_computed_transforms()), archive,
                   labels);
}

std::shared_ptr<const Encoder> SparseEncoder::load_with(std::shared_ptr<const FeatureSet> features,
                                                        ArchiveReader& archive, int labels) {
  FeatureTable nodes = load_feature_table(archive, node_block, labels, 1);
  FeatureTable edges;
  if (!features->edges.empty()) edges = load_feature_table(archive, edge_block, labels, labels);
  return std::make_shared<SparseEncoder>(std::move(features), std::move(nodes), std::move(edges));
}

std::unique_ptr<Encoder::Workspace> SparseEncoder::make_workspace() const {
  if (sums_in_integers(*features_, nodes_))
    return std::make_unique<SparseWorkspace<std::int16_t>>(*this);
  return std::make_unique<SparseWorkspace<float>>(*this);
}

void SparseEncoder::explain(const Sentence& sentence, int /*labels*/, const Path& path,
                            std::vector<ScorePart>& parts) const {
  Extractor extractor(*features_, {.names_features = true});
  extractor.load(sentence);
  FeatureKeys keys;
  for (const bool is_edge : {false, true}) {
    const FeatureSet::Lines& lines = is_edge ? features_->edges : features_->nodes;
    const FeatureTable& table = is_edge ? edges_ : nodes_;
    extractor.extract(lines, keys);
    for (int token = is_edge ? 1 : 0; token < std::ssize(path); ++token) {
      const std::size_t position =
          (is_edge ? path[token - 1] * table.weights.stride() : 0) + path[token];
      for (std::uint32_t index = keys.begin(token); index < keys.ends[token]; ++index) {
        const std::uint32_t row = table.index.find(keys.ids[index]);
        if (row == KeyIndex::missing) continue;
        ScorePart part{
            .kind = ScorePart::Kind::feature, .token = token, .value = keys.value(index)};
        part.score = part.value * table.weights.at(row, position);
        extractor.append_name(lines, token, index - keys.begin(token), part.name);
        parts.push_back(std::move(part));
      }
    }
  }
}

void inspect_table(const FeatureSet& features, const FeatureTable& table, float floor,
                   std::size_t top_count, Inspection& result) {
  result.template_text = features.written.text;
  result.feature_count += table.index.size();
  result.note_weights(table.weights);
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

void SparseEncoder::inspect(std::size_t top_count, Inspection& result) const {
  inspect_table(*features_, nodes_, 0, top_count, result);
  result.feature_count += edges_.index.size();
}

Settings SparseEncoder::save(ArchiveWriter& archive) const {
  save_feature_table(nodes_, archive);
  if (!features_->edges.empty()) save_feature_table(edges_, archive);
  return save_feature_set(*features_, archive);
}

std::shared_ptr<const Encoder> SparseEncoder::compressed(const Pruning& pruning) const {
  const bool is_compressed =
      nodes_.weights.is_quantized() && (features_->edges.empty() || edges_.weights.is_quantized());
  if (is_compressed && !pruning.is_forced) return nullptr;
  const auto prune = [&pruning](const FeatureTable& table, const FeatureSet::Lines& lines) {
    return prune_table(table, pruning,
                       std::ranges::any_of(lines, &FeatureSet::Line::is_real_valued));
  };
  return std::make_shared<SparseEncoder>(features_, prune(nodes_, features_->nodes),
                                         prune(edges_, features_->edges));
}

}  // namespace trellis
