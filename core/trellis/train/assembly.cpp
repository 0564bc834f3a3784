#include <trellis/train/assembly.hpp>

#include <trellis/base/format.hpp>
#include <trellis/encoders/recurrent/recurrent_plan.hpp>
#include <trellis/encoders/recurrent/recurrent_start.hpp>
#include <trellis/encoders/sparse/sparse_encoder.hpp>
#include <trellis/encoders/sparse/trainable_features.hpp>
#include <trellis/encoders/transformer/trainable_bert.hpp>
#include <trellis/encoders/transitions/trainable_transitions.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

// A neural encoder has them only if they are asked for. A recurrent one reads clusters itself.
bool has_sparse_features(const TrainOptions& options) {
  return options.encoder == EncoderKind::features || options.feature_template ||
         (options.clusters && !is_recurrent(options.encoder)) || !options.word_lists.empty() ||
         options.preset.value_or(Preset::none) != Preset::none;
}

// The features of the model given to --init go on with it, unless others are asked for.
const SparseEncoder* inherited_features(const TrainOptions& options) {
  const bool inherits = options.init && !options.preset && !has_sparse_features(options);
  return inherits ? options.init->find_encoder<SparseEncoder>() : nullptr;
}

Template template_for(const Corpus& corpus, const TrainOptions& options) {
  if (options.feature_template) {
    return Template::parse(options.feature_template->text, options.feature_template->name);
  }
  PresetInputs inputs{
      .words = std::ranges::any_of(
          corpus.sentences, [](const Sentence& sentence) { return sentence.words().bytes() > 0; }),
      .attributes = !corpus.sentences[0].attributes.empty(),
      .clusters = options.clusters.has_value()};
  for (const auto& list : options.word_lists) inputs.word_lists.push_back(list.name);
  const Preset preset = options.preset.value_or(Preset::standard);
  return Template::parse(preset_text(preset, inputs),
                         fmt::format("the preset {}", preset_names[preset]));
}

void check_template(const Template& written, const Corpus& corpus, ModelKind kind) {
  const auto refuse = [&](const TemplateLine* line, const std::string& cause) {
    if (line != nullptr) {
      throw Error({written.name, line->number}, fmt::format("{} {}", quote(line->source), cause));
    }
  };
  const std::size_t columns = corpus.sentences[0].columns.size();
  refuse(written.line_reading_past(columns),
         fmt::format("reads a column that the corpus does not offer: it has {}, and its label "
                     "column cannot be read",
                     columns == 1 ? "only column 0" : fmt::format("columns 0 to {}", columns - 1)));
  if (corpus.sentences[0].attributes.empty()) {
    refuse(written.line_reading(Cell::Kind::attributes),
           "reads attributes, which only CRFsuite items have");
  }
  if (kind == ModelKind::local && !written.edges.empty()) {
    refuse(
        written.edges.data(),
        "sees two labels, which a local model cannot; make it a U line, or choose another --model");
  }
  if (written.nodes.empty() && written.edges.empty()) {
    throw Error({written.name},
                "there are no features, so the model would never see the words; add a line such as "
                "U00:%x[0,0]");
  }
}

// Each label weighs the same in all, as with scikit-learn's "balanced".
std::vector<float> balanced_weights(const Dataset& dataset) {
  std::vector<double> counts(dataset.labels.size());
  double total = 0;
  for (const Gold& gold : dataset.gold) {
    for (const int label : gold.labels) {
      if (label == Gold::unknown) continue;
      counts[label] += gold.weight;
      total += gold.weight;
    }
  }
  std::vector<float> weights;
  weights.reserve(counts.size());
  for (const double count : counts) {
    weights.push_back(count > 0 ? static_cast<float>(total / count / dataset.labels.size()) : 1);
  }
  return weights;
}

MakeObjective objective_for(const Dataset& dataset, const TrainOptions& options, float margin) {
  switch (options.model) {
    case ModelKind::local:
      return
          [margin, weights = options.balanced ? balanced_weights(dataset) : std::vector<float>()] {
            return local_objective(margin, weights);
          };
    case ModelKind::memm:
      return [margin] { return memm_objective(margin); };
    case ModelKind::search:
      return [margin] { return search_objective(margin); };
    case ModelKind::perceptron:
    case ModelKind::ssvm:
      return [margin] { return hinge_objective(margin); };
    default:
      return [margin] { return crf_objective(margin); };
  }
}

}  // namespace

std::shared_ptr<const FeatureSet> make_feature_set(const Corpus& corpus,
                                                   const TrainOptions& options,
                                                   Tokenizer tokenizer) {
  std::vector<WordList> lists;
  for (const auto& [name, file] : options.word_lists) {
    if (std::ranges::count(lists, name, &WordList::name) > 0) {
      throw Error(fmt::format("two word lists are named {}", quote(name)));
    }
    lists.push_back(WordList::parse(name, file.text, file.name, tokenizer));
  }
  Template written = template_for(corpus, options);
  check_template(written, corpus, options.model);
  Clusters clusters;
  if (options.clusters && written.reads_clusters()) {
    clusters = Clusters::parse(options.clusters->text, options.clusters->name);
  }
  return std::make_shared<FeatureSet>(std::move(written), std::move(lists), std::move(clusters));
}

DataSummary summarize(const Corpus& corpus, const Dataset& dataset, const TrainOptions& options) {
  DataSummary data{.tokens = corpus.token_count(),
                   .has_spans = dataset.labels.scheme() != Scheme::none,
                   .is_dense = is_dense(corpus)};
  const Template written = template_for(corpus, options);
  std::size_t features = data.tokens * (written.nodes.size() + written.edges.size());
  for (const Sentence& sentence : corpus.sentences) features += sentence.attributes.values.size();
  data.features_per_token =
      std::max(1.0F, static_cast<float>(features) / static_cast<float>(data.tokens));
  return data;
}

std::unique_ptr<Network> assemble_network(const Corpus& corpus, const Dataset& dataset,
                                          const TrainOptions& options, const Plan& plan,
                                          Tokenizer tokenizer) {
  const bool is_chain = options.model != ModelKind::local;
  const int labels = dataset.labels.size();
  const SparseEncoder* inherited = inherited_features(options);
  std::shared_ptr<const FeatureSet> features;
  if (inherited != nullptr) {
    features = inherited->shared_features();
    check_template(features->written, corpus, options.model);
  } else if (has_sparse_features(options)) {
    features = make_feature_set(corpus, options, tokenizer);
  }
  Network::Parts parts{.make_objective = objective_for(dataset, options, plan.margin),
                       .constraints = options.constraints && is_chain,
                       .threads = plan.threads};
  if (is_chain && (!features || features->written.has_transitions)) {
    parts.encoders.push_back(std::make_unique<TrainableTransitions>(labels, false));
  }
  if (features) {
    auto sparse = std::make_unique<TrainableFeatures>(
        corpus, features, labels, TrainableFeatures::Options{options.min_count, plan.dropout});
    if (inherited != nullptr) {
      sparse->start_from(inherited->nodes(), options.init->labels, dataset.labels);
    }
    parts.encoders.push_back(std::move(sparse));
  }
  if (is_recurrent(options.encoder)) {
    parts.encoders.push_back(start_recurrent(corpus, dataset.labels, options, plan,
                                             features ? &features->written : nullptr));
  }
  if (options.encoder == EncoderKind::bert) {
    parts.encoders.push_back(
        std::make_unique<TrainableBert>(corpus, dataset.labels, *options.init, plan.dropout));
  }
  return std::make_unique<Network>(corpus, dataset, std::move(parts));
}

}  // namespace trellis
