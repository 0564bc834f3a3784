#include <trellis/train/recipe.hpp>

#include <trellis/base/format.hpp>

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

}  // namespace

Recipe::Recipe(TrainOptions options)
    : options_(std::move(options)),
      objective_(&objective_table.at(static_cast<std::size_t>(options_.model))) {
  if (options_.init) init_ = options_.init->trained();
  request_ = {.objective = objective_->traits,
              .encoder = options_.encoder,
              .optimizer = options_.optimizer,
              .has_l2 = options_.l2.has_value(),
              .min_count = options_.min_count,
              .clusters = options_.clusters ? &*options_.clusters : nullptr,
              .seed = options_.seed,
              .init = init_ ? &*init_ : nullptr};
  for (const EncoderSetup* setup : options_.encoders.all()) {
    if (main_ == nullptr && setup->is_main(request_)) main_ = setup;
  }
  if (main_ == nullptr) throw Error(fmt::format("unknown encoder {}", quote(options_.encoder)));
  request_.main_reads_clusters = main_->reads_clusters();
  check();
}

void Recipe::check() const {
  const TrainOptions& given = options_;
  refuse_if(given.balanced && objective().is_chain, "--balanced is for --model local");
  refuse_if(given.partial && objective().normalization != Normalization::global,
            "--partial is for --model crf and local, which can sum over the unknown labels");
  for (const EncoderSetup* setup : given.encoders.all()) setup->check(request_);
  const bool has_steps = given.rate || given.schedule || given.batch || given.dropout;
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
  // The penalised minimum is the model that was asked for, so L-BFGS has no early stop by default.
  Plan plan =
      given.optimizer == OptimizerKind::lbfgs
          ? Plan{.optimizer = OptimizerKind::lbfgs, .epochs = 2000, .l2 = given.l1 ? 0 : 0.1F}
          : main_->defaults(request_, data);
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
  if (given.encoder == "features" && !objective().is_hinge()) {
    // Fitted on the held-out parts of five corpora, by the log loss of the confidences.
    plan.temperature = 1 + plan.margin * (data.labels->scheme() != Scheme::none ? 0.17F : 0.08F);
  }
  if (main_->reads_clusters() && !objective().is_hinge()) {
    // A network is too sure even without a margin. Fitted on EWT's and Re-DocRED's held-out parts.
    plan.temperature = 1.4F + 0.5F * plan.margin;
  }
  return plan;
}

std::unique_ptr<Network> Recipe::assemble(TrainingData data, const Dataset& dataset,
                                          const Plan& plan) const {
  ObjectiveSettings settings{.margin = plan.margin};
  if (options_.balanced) settings.label_weights = balanced_weights(dataset);
  Network::Parts parts{.make_objective = [&] { return objective_->make(settings); },
                       .constraints = options_.constraints && objective().is_chain,
                       .threads = plan.threads};
  for (const EncoderSetup* setup : options_.encoders.all()) setup->prepare(request_, data);
  for (const EncoderSetup* setup : options_.encoders.all()) {
    if (auto encoder = setup->start(request_, data, plan))
      parts.encoders.push_back(std::move(encoder));
  }
  return std::make_unique<Network>(*data.corpus, dataset, std::move(parts));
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
  if (!options_.constraints) text += " --no-constraints";
  if (options_.balanced) text += " --balanced";
  if (options_.partial) text += " --partial";
  return fmt::format("{} --seed {}", text, options_.seed);
}

}  // namespace trellis
