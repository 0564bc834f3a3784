#include <trellis/train/recipe.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/transforms/relabel.hpp>
#include <trellis/train/inheritance.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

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

// A BERT that was imported without a classifier has no kind of its own, and no labels.
const ObjectiveEntry* objective_of(const Model& model) {
  for (const ObjectiveEntry& entry : objective_table) {
    if (entry.traits.name == model.kind) return &entry;
  }
  return nullptr;
}

// Naming a neural encoder puts a CRF on it, even if it had only a softmax.
const ObjectiveEntry* objective_for(const TrainOptions& options) {
  if (options.model) return &objective_table.at(static_cast<std::size_t>(*options.model));
  const ObjectiveEntry* old =
      options.init && !options.new_labels ? objective_of(*options.init) : nullptr;
  const bool gains_chain = !options.encoder.empty() && options.encoder != "features";
  return old == nullptr || (gains_chain && !old->traits.is_chain) ? objective_table.data() : old;
}

// To tune a base is to go on from its network with new labels, beside sparse features.
TrainOptions with_base_as_init(TrainOptions options) {
  if (!options.base) return options;
  if (options.init == options.base->model) return options;  // It has been through here.
  refuse_if(
      !options.can_take_base(),
      "--base goes beside sparse features, and not with --init, a neural --encoder or an HMM");
  if (options.tuning != Tuning::all) return options;
  options.init = options.base->model;
  options.new_labels = true;
  options.encoder.clear();
  SparseSetup& sparse = options.encoders.get<SparseSetup>();
  if (!sparse.feature_template) sparse.preset = sparse.preset.value_or(Preset::standard);
  return options;
}

}  // namespace

Recipe::Recipe(TrainOptions options, bool has_labels)
    : options_(with_base_as_init(std::move(options))), objective_(objective_for(options_)) {
  unsaid_.has_partial_labels = options_.partial;
  if (options_.soft_labels) options_.encoders.get<SparseSetup>().is_unhurried = true;
  if (options_.init) init_ = options_.init->trained();
  std::string_view own = "features";
  for (const EncoderSetup* setup : options_.encoders.all()) {
    if (init_ && !setup->name_in(*init_).empty()) own = setup->name_in(*init_);
  }
  if (options_.encoder.empty()) options_.encoder = own;
  request_ = {
      .objective = objective_->traits,
      .encoder = options_.encoder,
      .optimizer = options_.optimizer,
      .has_l2 = options_.l2.has_value(),
      .min_count = options_.min_count,
      .clusters = options_.clusters ? &*options_.clusters : nullptr,
      .seed = options_.seed,
      .rate = options_.rate,
      .has_labels = has_labels && (!init_ || options_.init->has_named_labels),
      .init = init_ ? &*init_ : nullptr,
      .keeps_labels = init_ && !options_.new_labels && objective_of(*options_.init) != nullptr,
      .is_correction = options_.tuning == Tuning::correction,
      .has_old_rows = options_.resumes_old_rows,
      .frozen_base = options_.base && !init_ ? options_.base->states : nullptr,
      .tunes_base = options_.base && init_,
      .gives_states = options_.gives_states,
      .threads = options_.threads.value_or(0)};
  for (const EncoderSetup* setup : options_.encoders.all()) {
    if (main_ == nullptr && setup->is_main(request_)) main_ = setup;
  }
  if (main_ == nullptr) throw Error(fmt::format("unknown encoder {}", quote(options_.encoder)));
  request_.main_reads_clusters = main_->reads_clusters();
  check();
  refuse_if(request_.keeps_labels && options_.encoder != own,
            fmt::format("the model given to --init needs --encoder {}", own));
}

Dataset Recipe::take_corpus(Corpus& corpus, const Notice& notice) {
  if (const auto states = hidden_states()) return Dataset::unlabelled(corpus, states->labels);
  if (request_.keeps_labels) {
    const std::string difference = difference_of_task(*options_.init, corpus, options_.partial);
    refuse_if(!difference.empty() && objective().is_generative(),
              fmt::format("an HMM cannot go on from --init: {}", difference));
    request_.keeps_labels = difference.empty();
    request_.is_correction &= difference.empty();
    if (notice && !difference.empty()) {
      notice(fmt::format("the labels start afresh, as with --new-labels, since {}", difference));
    }
  }
  if (!request_.keeps_labels) return Dataset::of(corpus, options_.partial, notice);

  const LabelSet& old = init_->labels;
  const Scheme scheme = scheme_of(corpus, options_.partial ? is_partial_label : nullptr);
  if (scheme != old.scheme() && scheme != Scheme::none && !options_.partial) {
    relabel(corpus, {.scheme = old.scheme()}, notice);
  }
  corpus.scheme = old.scheme();
  Dataset dataset = Dataset::of(corpus, options_.partial, notice);
  // A corpus that marks nothing at all can only mean that there is nothing to mark.
  if (!dataset.labels.type_names().empty()) unsaid_.types = types_lacking(old, dataset.labels);
  if (notice && !unsaid_.types.empty()) {
    notice(fmt::format("this corpus never marks {}, so the model keeps its own idea of {}",
                       fmt::join(unsaid_.types, ", "), unsaid_.types.size() == 1 ? "it" : "them"));
  }
  keep_labels(old, dataset);
  fill_in_types(options_.init, unsaid_.types, corpus, dataset);
  choose_tuning(corpus);
  if (notice && request_.is_correction && !options_.tuning) {
    notice(
        "the model learns a correction, and so keeps what it knows; --tune all lets all of it "
        "change");
  }
  return dataset;
}

// A small corpus cannot remind a whole model of what it knows. But whoever sets the optimizer of a
// network means to train that network.
void Recipe::choose_tuning(const Corpus& corpus) {
  constexpr std::size_t enough_tokens = 20'000;
  const TrainOptions& given = options_;
  const bool trains_network = given.encoder != "features" &&
                              (given.optimizer || given.rate || given.schedule || given.clip ||
                               given.encoders.get<SparseSetup>().preset == Preset::none);
  const bool suits =
      !trains_network && (!unsaid_.types.empty() || corpus.token_count() < enough_tokens);
  request_.is_correction = given.tuning ? given.tuning == Tuning::correction : suits;
}

void Recipe::check() const {
  const TrainOptions& given = options_;
  refuse_if(given.balanced && objective().is_chain, "--balanced is for --model local");
  refuse_if(given.partial && objective().normalization != Normalization::global,
            "--partial is for --model crf and local, which can sum over the unknown labels");
  for (const EncoderSetup* setup : given.encoders.all()) setup->check(request_);
  refuse_if(given.new_labels && !init_, "--new-labels is for --init MODEL");
  refuse_if(given.tuning && !init_ && !given.base, "--tune is for --init MODEL or --base MODEL");
  refuse_if(request_.is_correction && !request_.keeps_labels,
            "--tune correction is for a model whose labels go on");
  refuse_if(request_.keeps_labels &&
                objective().is_generative() != (given.init->normalization == Normalization::joint),
            "an HMM goes on only as an HMM, and no other model as one; leave out --model");
  const bool has_steps = (given.rate && !(init_ && objective().is_generative())) ||
                         given.schedule || given.batch || given.dropout;
  refuse_if(objective().is_generative() &&
                (has_steps || given.optimizer || given.l1 || given.l2 || given.margin),
            "an HMM is estimated by counting, so it takes no optimizer, penalty, rate, margin, "
            "dropout or batch");
  refuse_if(given.margin && objective().is_perceptron(),
            "a perceptron with a margin is --model ssvm");
  if (given.optimizer != OptimizerKind::lbfgs) return;
  refuse_if(
      !objective().is_smooth,
      fmt::format("L-BFGS needs a smooth, fixed loss, which {} lacks; use an online optimizer",
                  objective().name));
  refuse_if(has_steps,
            "--rate, --schedule, --batch and --dropout are for online optimizers, not L-BFGS");
}

Plan Recipe::plan(const TrainingData& data) const {
  const TrainOptions& given = options_;
  const bool is_sparse = request_.is_correction && !objective().is_generative();
  const EncoderSetup& proposer = is_sparse ? given.encoders.get<SparseSetup>() : *main_;
  // The penalised minimum is the model that was asked for, so L-BFGS has no early stop by default.
  Plan plan =
      given.optimizer == OptimizerKind::lbfgs
          ? Plan{.optimizer = OptimizerKind::lbfgs, .epochs = 2000, .l2 = given.l1 ? 0 : 0.1F}
          : proposer.defaults(request_, data);
  for (const EncoderSetup* setup : given.encoders.all()) setup->adjust(request_, data, plan);
  plan.epochs = given.epochs.value_or(plan.epochs);
  plan.patience = given.patience.value_or(plan.patience);
  plan.batch = given.batch.value_or(plan.batch);
  plan.rate = given.rate.value_or(plan.rate);
  plan.schedule = given.schedule.value_or(plan.schedule);
  plan.l1 = given.l1.value_or(plan.l1);
  plan.l2 = given.l2.value_or(plan.l2);
  plan.margin = given.margin.value_or(plan.margin);
  plan.dropout = given.dropout.value_or(plan.dropout);
  plan.clip = given.clip.value_or(plan.clip);
  plan.threads = given.threads.value_or(plan.threads);
  refuse_if(given.clip > 0 && plan.optimizer != OptimizerKind::adam,
            "--clip is for --optimizer adam, which sums a step's gradient before it moves");
  plan.temperature += plan.temperature_per_margin * plan.margin;
  return plan;
}

void Recipe::prepare(TrainingData& data) const {
  const int labels = data.labels->size();
  data.from_init = request_.keeps_labels ? LabelMap(init_->labels, labels) : LabelMap(labels);
  for (const EncoderSetup* setup : options_.encoders.all()) setup->prepare(request_, data);
}

std::unique_ptr<Network> Recipe::assemble(const TrainingData& data, const Dataset& dataset,
                                          const Plan& plan) const {
  ObjectiveSettings settings{.margin = plan.margin};
  if (options_.balanced) settings.label_weights = balanced_weights(dataset);
  const bool is_soft = options_.soft_labels && objective_->make == crf_objective;
  const auto make = is_soft ? soft_label_objective : objective_->make;
  Network::Parts parts{.encoders = start_encoders(data, plan),
                       .make_objective = [&] { return make(settings); },
                       .constraints = options_.constraints && objective().is_chain,
                       .shares_labels = plan.shares_labels,
                       .threads = plan.threads};
  return std::make_unique<Network>(*data.corpus, dataset, std::move(parts));
}

std::vector<std::unique_ptr<Trainable>> Recipe::start_encoders(TrainingData data,
                                                               const Plan& plan) const {
  prepare(data);
  std::vector<std::unique_ptr<Trainable>> encoders;
  for (const EncoderSetup* setup : options_.encoders.all()) {
    if (auto encoder = setup->start(request_, data, plan)) encoders.push_back(std::move(encoder));
  }
  return encoders;
}

Model Recipe::finish(Model model) const {
  for (const EncoderSetup* setup : options_.encoders.all()) setup->finish(model.encoders);
  return model;
}

// A checkpoint holds the hash of this text, so its wording is part of that format.
std::string Recipe::describe(const Plan& plan) const {
  std::string encoders;
  for (const EncoderSetup* setup : options_.encoders.all()) {
    encoders.insert(0, setup->describe(request_));
  }
  std::string text = fmt::format("--model {}", objective().name);
  const auto add_number = [&](std::string_view name, double value, bool is_shown) {
    if (is_shown) text += fmt::format(" --{} {:g}", name, value);
  };
  text += encoders;
  if (!objective().is_generative()) {
    text += fmt::format(" --optimizer {}", optimizer_names[plan.optimizer]);
    add_number("rate", plan.rate, plan.is_online());
    if (plan.schedule != Schedule::constant || options_.schedule) {
      text += fmt::format(" --schedule {}", schedule_names[plan.schedule]);
    }
    add_number("batch", plan.batch, plan.is_online());
    add_number("margin", plan.margin, !objective().is_perceptron());
    add_number("dropout", plan.dropout, plan.is_online());
    add_number("clip", plan.clip, plan.clip > 0 || options_.clip);
    add_number("l1", plan.l1, plan.l1 > 0);
    add_number("l2", plan.l2, true);
    add_number("min-count", options_.min_count, options_.min_count > 1);
  }
  if (request_.keeps_labels) text += request_.is_correction ? " --tune correction" : " --tune all";
  if (options_.base) text += fmt::format(" --base {}", options_.base->name);
  if (request_.tunes_base) text += " --tune all";
  if (!options_.constraints) text += " --no-constraints";
  if (options_.balanced) text += " --balanced";
  if (options_.partial) text += " --partial";
  return fmt::format("{} --seed {}", text, options_.seed);
}

}  // namespace trellis
