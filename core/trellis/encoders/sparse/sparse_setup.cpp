#include <trellis/encoders/sparse/sparse_setup.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/encoders/sparse/sparse_encoder.hpp>
#include <trellis/encoders/sparse/sparse_plan.hpp>
#include <trellis/encoders/sparse/trainable_features.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace trellis {
namespace {

void check_template(const Template& written, const Corpus& corpus, bool is_chain) {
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
  if (!is_chain && !written.edges.empty()) {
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

// Whether a few attributes, such as pixels, are all that the corpus has.
bool is_dense(const Corpus& corpus) {
  const std::size_t most = most_dense_attributes(corpus.token_count());
  KeyIndex names;
  for (const Sentence& sentence : corpus.sentences) {
    const StringList& attributes = sentence.attributes.names;
    for (std::size_t index = 0; index < attributes.size(); ++index) {
      names.add(hash_bytes(attributes[index]));
    }
    if (sentence.words().bytes() > 0 || names.size() > most) return false;
  }
  return true;
}

// `old`, and after it the lines of `more` that it lacks.
Template joined(const Template& old, const Template& more) {
  std::string text = old.text;
  for (const auto lines : {&Template::nodes, &Template::edges}) {
    for (const TemplateLine& line : more.*lines) {
      if (std::ranges::count(old.*lines, line.source, &TemplateLine::source) > 0) continue;
      text += fmt::format("{}{}\n", text.ends_with('\n') ? "" : "\n", line.source);
    }
  }
  return Template::parse(std::move(text), "the template of the model given to --init");
}

// As floats, for the new model's labels.
FeatureTable carried(const FeatureTable& old, const LabelMap& labels) {
  if (old.index.size() == 0) return {};
  Block weights = labels.columns(old.weights);
  if (weights.shape.depth > 1) weights = labels.rows(weights, weights.shape.depth);
  return {old.index, std::move(weights), old.names, old.usage};
}

std::size_t count_features(const Template& written, const Corpus& corpus) {
  const std::size_t tokens = corpus.token_count();
  std::size_t features = tokens * (written.nodes.size() + written.edges.size());
  for (const Sentence& sentence : corpus.sentences) features += sentence.attributes.values.size();
  return features;
}

}  // namespace

EncoderLoader SparseSetup::loader() const { return {SparseEncoder::name, SparseEncoder::load}; }

void SparseSetup::declare(OptionSet& options, const LoadModel& /*load*/) {
  options.add({.name = "features",
               .type = Option::Type::file,
               .help = "A feature template's file, or a preset",
               .argument = "NAME|FILE",
               .choices = {preset_names.names.begin(), preset_names.names.end()},
               .store = [this](const Option::Value& value) {
                 if (value.file.empty()) preset = preset_names.parse(value.text);
                 if (!value.file.empty()) feature_template = {value.file, value.text};
               }});
  options.file("template", feature_template, "A feature template, in place of a preset");
  options.add({.name = "word-list",
               .type = Option::Type::file,
               .count = Option::Count::pairs,
               .help = "Words and phrases for features, one on each line",
               .argument = "[NAME=]FILE",
               .key = "wordLists",
               .store = [this](const Option::Value& value) {
                 word_lists.push_back({value.key, {value.file, value.text}});
               }});
}

bool SparseSetup::is_asked_for(const TrainingRequest& request) const {
  return feature_template || !word_lists.empty() || preset.value_or(Preset::none) != Preset::none ||
         (request.clusters != nullptr && !request.main_reads_clusters);
}

void SparseSetup::check(const TrainingRequest& request) const {
  refuse_if(request.objective.is_generative() &&
                (preset || is_asked_for(request) || request.min_count > 1 || !is_main(request)),
            "an HMM emits words and takes no features or encoder; leave them out, or choose "
            "another --model");
  refuse_if(request.init != nullptr && is_main(request) && !request.objective.is_generative() &&
                !request.init->find<SparseEncoder>(),
            "the model given to --init has no sparse features; leave out --encoder and --model, to "
            "go on with what it has");
}

std::string_view SparseSetup::name_in(const TrainedEncoders& model) const {
  return model.find<SparseEncoder>() ? "features" : "";
}

// For another task, features that are asked for replace the model's. For the same, they are added.
std::shared_ptr<const SparseEncoder> SparseSetup::inherited(const TrainingRequest& request) const {
  const bool are_replaced =
      preset == Preset::none || (!request.keeps_labels && is_asked_for(request));
  return request.init == nullptr || are_replaced ? nullptr : request.init->find<SparseEncoder>();
}

Template SparseSetup::template_for(const TrainingRequest& request, const Corpus& corpus) const {
  const auto old = inherited(request);
  PresetInputs inputs{.words = has_words(corpus),
                      .attributes = !corpus.sentences[0].attributes.empty(),
                      .clusters = request.clusters != nullptr};
  for (const auto& list : word_lists) inputs.word_lists.push_back(list.name);
  const Preset chosen = preset.value_or(old ? Preset::none : Preset::standard);
  Template asked = feature_template
                       ? Template::parse(feature_template->text, feature_template->name)
                       : Template::parse(preset_text(chosen, inputs),
                                         fmt::format("the preset {}", preset_names[chosen]));
  return old ? joined(old->features().written, asked) : asked;
}

Plan SparseSetup::defaults(const TrainingRequest& request, const TrainingData& data) const {
  const Corpus& corpus = *data.corpus;
  return sparse_plan(request, {.tokens = corpus.token_count(),
                               .features = count_features(template_for(request, corpus), corpus),
                               .is_dense = is_dense(corpus),
                               .has_spans = data.labels->scheme() != Scheme::none,
                               .stops_early = data.stops_early,
                               .is_unhurried = is_unhurried});
}

std::string SparseSetup::describe(const TrainingRequest& /*request*/) const {
  return preset ? fmt::format(" --features {}", preset_names[*preset]) : "";
}

void SparseSetup::prepare(const TrainingRequest& request, TrainingData& data) const {
  const auto old = inherited(request);
  const bool leaves_all_to_base = request.frozen_base && preset == Preset::none;
  const bool is_needed = old || (is_main(request) && !leaves_all_to_base) ||
                         is_asked_for(request) || request.is_correction;
  if (request.objective.is_generative() || !is_needed || data.features) return;

  if (old && !is_asked_for(request) && request.clusters == nullptr) {
    data.features = old->shared_features();
  } else {
    std::vector<WordList> lists = old ? old->features().lists : std::vector<WordList>();
    for (const auto& [name, file] : word_lists) {
      refuse_if(std::ranges::count(lists, name, &WordList::name) > 0,
                fmt::format("two word lists are named {}", quote(name)));
      lists.push_back(WordList::parse(name, file.text, file.name, data.tokenizer));
    }
    Template written = template_for(request, *data.corpus);
    Clusters clusters = old ? old->features().clusters : Clusters();
    if (request.clusters != nullptr && written.reads_clusters()) {
      refuse_if(!clusters.empty(),
                "the model given to --init has its clusters; leave out --clusters");
      clusters = Clusters::parse(request.clusters->text, request.clusters->name);
    }
    data.features =
        std::make_shared<FeatureSet>(std::move(written), std::move(lists), std::move(clusters));
  }
  check_template(data.features->written, *data.corpus, request.objective.is_chain);
}

std::unique_ptr<Trainable> SparseSetup::start(const TrainingRequest& request,
                                              const TrainingData& data, const Plan& plan) const {
  if (!data.features) return nullptr;
  const auto old = inherited(request);
  TrainableFeatures::Options options{request.min_count, plan.dropout};
  if (old && request.keeps_labels) {
    options.start_nodes = carried(old->nodes(), data.from_init);
    options.start_edges = carried(old->edges(), data.from_init);
  }
  auto sparse = std::make_unique<TrainableFeatures>(*data.corpus, data.features,
                                                    data.labels->size(), std::move(options));
  if (request.is_correction) sparse->correct_only(request.init->labels.size());
  if (old && request.has_old_rows) sparse->add_rows_of(old->nodes());
  if (old && old->shared_features() == data.features && data.from_init.changes_nothing()) {
    sparse->origin = old;
  }
  return sparse;
}

}  // namespace trellis
