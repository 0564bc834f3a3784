#include <trellis/encoders/hmm/emission_encoder.hpp>

#include <trellis/encoders/sparse/sparse_encoder.hpp>
#include <trellis/features/extractor.hpp>
#include <trellis/features/feature_storage.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace trellis {
namespace {

class EmissionWorkspace final : public Encoder::Workspace {
 public:
  explicit EmissionWorkspace(const EmissionEncoder& encoder)
      : encoder_(&encoder), extractor_(encoder.features(), {}) {}

  void encode(const Sentence& sentence, Lattice& lattice) override {
    extractor_.load(sentence);
    extractor_.extract(encoder_->features().nodes, keys_);
    for (int token = 0; token < lattice.tokens(); ++token) {
      const std::uint32_t event = first_known(encoder_->events().index, keys_.ids_of(token)).second;
      encoder_->add_event(event, lattice.node(token));
    }
  }

 private:
  const EmissionEncoder* encoder_;
  Extractor extractor_;
  FeatureKeys keys_;
};

class EmissionExplainer final : public Encoder::Explainer {
 public:
  explicit EmissionExplainer(const EmissionEncoder& encoder)
      : encoder_(&encoder), extractor_(encoder.features(), {.names_features = true}) {}

  void load(const Sentence& sentence, int /*labels*/) override {
    extractor_.load(sentence);
    extractor_.extract(encoder_->features().nodes, keys_);
  }
  void append_scores(int token, int /*previous*/, int label,
                     std::vector<double>& scores) const override {
    const std::uint32_t event = event_at(token).second;
    scores.push_back(event == KeyIndex::missing ? minus_infinity
                                                : encoder_->log_probability(event, label));
  }
  void describe(int token, std::size_t /*term*/, ScorePart& part) override {
    part.kind = ScorePart::Kind::emission;
    const auto [place, event] = event_at(token);
    if (event == KeyIndex::missing) return;
    extractor_.append_name(encoder_->features().nodes, token, place, part.name);
  }

 private:
  std::pair<std::size_t, std::uint32_t> event_at(int token) const {
    return first_known(encoder_->events().index, keys_.ids_of(token));
  }

  const EmissionEncoder* encoder_;
  Extractor extractor_;
  FeatureKeys keys_;
};

}  // namespace

std::pair<std::size_t, std::uint32_t> first_known(const KeyIndex& index,
                                                  std::span<const std::uint64_t> keys) {
  for (std::size_t place = 0; place < keys.size(); ++place) {
    const std::uint32_t row = index.find(keys[place]);
    if (row != KeyIndex::missing) return {place, row};
  }
  return {0, KeyIndex::missing};
}

EmissionEncoder::EmissionEncoder(std::shared_ptr<const FeatureSet> features, FeatureTable events)
    : features_(std::move(features)),
      events_(std::move(events)),
      correction_(events_.weights.stride()) {
  if (!events_.weights.is_quantized()) return;
  const std::size_t stride = correction_.size();
  Floats totals(stride);
  Floats row(stride);
  for (std::uint32_t event = 0; event < events_.index.size(); ++event) {
    std::ranges::fill(row, 0.0F);
    add_event(event, row.data());
    simd::exp_shifted(row.data(), row.data(), 0, stride);
    simd::add_scaled(totals.data(), row.data(), 1, stride);
  }
  for (std::size_t label = 0; label < events_.weights.shape.columns; ++label) {
    if (std::isnormal(totals[label])) correction_[label] = -std::log(totals[label]);
  }
}

std::shared_ptr<const Encoder> EmissionEncoder::load(ArchiveReader& archive,
                                                     const Settings& settings, int labels) {
  return std::make_shared<EmissionEncoder>(
      load_feature_set(archive, settings),
      load_feature_table(archive, std::string(name), labels, 1, true));
}

void EmissionEncoder::add_event(std::uint32_t event, float* node) const {
  if (event == KeyIndex::missing) {
    std::fill_n(node, correction_.size(), minus_infinity);
    return;
  }
  events_.weights.add_rows(node, {&event, 1}, nullptr);
  simd::add_scaled(node, correction_.data(), 1, correction_.size());
}

std::unique_ptr<Encoder::Workspace> EmissionEncoder::make_workspace() const {
  return std::make_unique<EmissionWorkspace>(*this);
}

// A line that reads no cell covers every word.
bool EmissionEncoder::may_forbid() const {
  const auto covers_all = [this](const FeatureSet::Line& line) {
    return line.reads.empty() && events_.index.find(line.seed) != KeyIndex::missing;
  };
  return events_.weights.has_minus_infinity() || std::ranges::none_of(features_->nodes, covers_all);
}

std::unique_ptr<Encoder::Explainer> EmissionEncoder::make_explainer() const {
  return std::make_unique<EmissionExplainer>(*this);
}

void EmissionEncoder::inspect(std::size_t top_count, Inspection& result) const {
  inspect_table(*features_, events_, minus_infinity, top_count, result);
}

Settings EmissionEncoder::save(ArchiveWriter& archive) const {
  save_feature_table(events_, archive);
  return save_feature_set(*features_, archive);
}

// No event can be dropped without changing the others' probabilities, and int8 has no infinity.
std::shared_ptr<const Encoder> EmissionEncoder::compressed(const Pruning& /*pruning*/) const {
  const Block& weights = events_.weights;
  const bool stays = weights.is_quantized() || weights.has_minus_infinity();
  if (stays && events_.names.empty()) return nullptr;
  // A scale for each row keeps the frequent events, whose logs are small, the most exact.
  return std::make_shared<EmissionEncoder>(
      features_, FeatureTable{.index = KeyIndex::of_short_keys(events_.index.short_keys()),
                              .weights = stays ? weights : weights.quantized(true)});
}

}  // namespace trellis
