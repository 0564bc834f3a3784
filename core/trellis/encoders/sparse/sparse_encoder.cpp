#include <trellis/encoders/sparse/sparse_encoder.hpp>

#include <trellis/encoders/sparse/pruning.hpp>
#include <trellis/features/computed_transforms.hpp>
#include <trellis/features/feature_storage.hpp>
#include <trellis/features/node_scorer.hpp>

#include <algorithm>
#include <array>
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

/// A token's terms are the features that the model knows: those of U lines, and then of B lines.
class SparseExplainer final : public Encoder::Explainer {
 public:
  explicit SparseExplainer(const SparseEncoder& encoder)
      : encoder_(&encoder), extractor_(encoder.features(), {.names_features = true}) {}

  void load(const Sentence& sentence, int /*labels*/) override {
    extractor_.load(sentence);
    extractor_.extract(encoder_->features().nodes, keys_[0]);
    extractor_.extract(encoder_->features().edges, keys_[1]);
    terms_.clear();
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      add_terms(token, false);
      if (token > 0) add_terms(token, true);
      terms_.ends.push_back(static_cast<std::uint32_t>(terms_.ids.size()));
    }
  }

  void append_scores(int token, int previous, int label,
                     std::vector<double>& scores) const override {
    for (const Term& term : terms_.ids_of(token)) {
      const Block& weights = table(term.is_edge).weights;
      const std::size_t position = (term.is_edge ? previous * weights.stride() : 0) + label;
      scores.push_back(double{term.value} * weights.at(term.row, position));
    }
  }

  void describe(int token, std::size_t index, ScorePart& part) override {
    const Term& term = terms_.ids_of(token)[index];
    const FeatureSet& features = encoder_->features();
    part.kind = ScorePart::Kind::feature;
    part.value = term.value;
    extractor_.append_name(term.is_edge ? features.edges : features.nodes, token, term.place,
                           part.name);
  }

 private:
  struct Term {
    std::uint32_t row = 0;
    std::uint32_t place = 0;  // Among the token's keys.
    float value = 1;
    bool is_edge = false;
  };

  const FeatureTable& table(bool of_edges) const {
    return of_edges ? encoder_->edges() : encoder_->nodes();
  }

  void add_terms(std::size_t token, bool of_edges) {
    const FeatureKeys& keys = keys_[of_edges ? 1 : 0];
    for (std::uint32_t index = keys.begin(token); index < keys.ends[token]; ++index) {
      const std::uint32_t row = table(of_edges).index.find(keys.ids[index]);
      if (row == KeyIndex::missing) continue;
      terms_.ids.push_back({row, index - keys.begin(token), keys.value(index), of_edges});
    }
  }

  const SparseEncoder* encoder_;
  Extractor extractor_;
  std::array<FeatureKeys, 2> keys_;  // Of nodes, and of edges.
  TokenFeatures<Term> terms_;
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

std::unique_ptr<Encoder::Explainer> SparseEncoder::make_explainer() const {
  return std::make_unique<SparseExplainer>(*this);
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
