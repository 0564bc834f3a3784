#include <trellis/train/plan.hpp>

#include <trellis/base/format.hpp>
#include <trellis/encoders/recurrent/recurrent_plan.hpp>
#include <trellis/encoders/transformer/fine_tuning.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <cmath>

namespace trellis {
namespace {

void refuse_if(bool is_senseless, std::string_view message) {
  if (is_senseless) throw Error(std::string(message));
}

void check_hmm_options(const TrainOptions& options) {
  refuse_if(options.preset || options.feature_template || options.clusters ||
                !options.word_lists.empty() || options.min_count > 1 ||
                options.encoder != EncoderKind::features,
            "an HMM emits words and takes no features or encoder; leave them out, or choose "
            "another --model");
  refuse_if(options.optimizer || options.l1 || options.l2 || options.rate || options.schedule ||
                options.margin || options.dropout || options.batch,
            "an HMM is estimated by counting, so it takes no optimizer, penalty, rate, margin, "
            "dropout or batch");
  const int starts = static_cast<int>(options.states.has_value()) +
                     static_cast<int>(options.init != nullptr) +
                     static_cast<int>(options.tag_dictionary.has_value());
  refuse_if(
      uses_baum_welch(options) && starts != 1,
      "Baum-Welch needs one place to start: --states N, --init MODEL or --tag-dictionary FILE");
}

// Passes without held-out data: a small corpus needs more of them to take as many steps.
int passes_for(std::size_t tokens) {
  return std::clamp(static_cast<int>(std::lround(420 / std::cbrt(static_cast<double>(tokens)))), 4,
                    40);
}

Plan online_defaults(const TrainOptions& options, DataSummary data) {
  if (options.encoder == EncoderKind::bert) return fine_tuning_defaults(options, data.tokens);
  if (is_recurrent(options.encoder)) return recurrent_defaults(options, data);
  Plan plan{
      .optimizer = options.optimizer.value_or(
          options.model == ModelKind::perceptron ? OptimizerKind::sgd : OptimizerKind::adagrad),
      .epochs = passes_for(data.tokens) * (data.has_held_out && options.patience != 0 ? 3 : 1),
      .patience = std::max(3, passes_for(data.tokens) / 2),
      .batch = 4,
      // A token's score moves by a step for each feature, so fewer features need longer steps.
      .rate = std::clamp(3.2F / data.features_per_token, 0.2F, 1.6F),
      .threads = 1};  // A step is too short to share out.
  if (options.model == ModelKind::perceptron || options.model == ModelKind::ssvm) {
    plan.averages = true;
    plan.batch = 1;
    plan.margin = options.model == ModelKind::ssvm ? 1 : 0;
  } else if (options.model != ModelKind::local && !options.l2) {
    // A margin does the work of a penalty, and costs no time.
    plan.margin = 4;
  }
  if (data.is_dense) {
    // No feature is rare, so none can overfit, and each soon has a long history that slows it down.
    plan.rate = 2;
    plan.epochs *= 3;
    plan.patience *= 2;
    plan.margin = std::min(plan.margin, 1.0F);
  }
  if (plan.optimizer == OptimizerKind::adam) plan.rate = 0.01F;
  if (plan.optimizer == OptimizerKind::sgd) {
    plan.rate = options.model == ModelKind::perceptron ? 1 : 0.02F;
  }
  return plan;
}

}  // namespace

Normalization normalization_of(ModelKind kind) {
  switch (kind) {
    case ModelKind::hmm:
      return Normalization::joint;
    case ModelKind::memm:
    case ModelKind::search:
      return Normalization::local;
    case ModelKind::perceptron:
    case ModelKind::ssvm:
      return Normalization::none;
    default:
      return Normalization::global;
  }
}

bool uses_baum_welch(const TrainOptions& options) {
  return options.baum_welch || options.states || options.tag_dictionary ||
         (options.init && options.model == ModelKind::hmm);
}

void check_options(const TrainOptions& options) {
  const ModelKind model = options.model;
  refuse_if(options.balanced && model != ModelKind::local, "--balanced is for --model local");
  refuse_if(options.partial && model != ModelKind::crf && model != ModelKind::local,
            "--partial is for --model crf and local, which can sum over the unknown labels");
  check_recurrent_options(options);
  if (model == ModelKind::hmm) return check_hmm_options(options);

  refuse_if(uses_baum_welch(options) || !options.smoothing,
            "--baum-welch, --states, --tag-dictionary and --no-smoothing are for --model hmm");
  refuse_if(options.init && options.encoder == EncoderKind::features,
            "--init is for --model hmm and for neural encoders");
  if (options.encoder == EncoderKind::bert) check_fine_tuning_options(options);
  refuse_if(options.margin && model == ModelKind::perceptron,
            "a perceptron with a margin is --model ssvm");
  if (options.optimizer != OptimizerKind::lbfgs) return;
  refuse_if(
      model == ModelKind::perceptron || model == ModelKind::ssvm || model == ModelKind::search,
      "L-BFGS needs a smooth, fixed loss, which perceptron, ssvm and search lack; use an online "
      "optimizer");
  refuse_if(options.rate || options.schedule || options.batch || options.dropout,
            "--rate, --schedule, --batch and --dropout are for online optimizers, not L-BFGS");
}

Plan make_plan(const TrainOptions& options, DataSummary data) {
  Plan plan;
  if (options.model == ModelKind::hmm) {
    plan.epochs = uses_baum_welch(options) ? options.epochs.value_or(50) : 1;
  } else if (options.optimizer == OptimizerKind::lbfgs) {
    // The penalised minimum is the model that was asked for, so there is no early stop by default.
    plan = {.optimizer = OptimizerKind::lbfgs,
            .epochs = options.epochs.value_or(2000),
            .l2 = options.l1 ? 0 : 0.1F};
  } else {
    plan = online_defaults(options, data);
    plan.epochs = options.epochs.value_or(plan.epochs);
  }
  plan.patience = options.patience.value_or(plan.patience);
  plan.batch = options.batch.value_or(plan.batch);
  plan.rate = options.rate.value_or(plan.rate);
  plan.schedule = options.schedule.value_or(plan.schedule);
  plan.l1 = options.l1.value_or(plan.l1);
  plan.l2 = options.l2.value_or(plan.l2);
  plan.margin = options.margin.value_or(plan.margin);
  plan.dropout = options.dropout.value_or(plan.dropout);
  plan.clip = options.clip.value_or(plan.clip);
  refuse_if(options.clip > 0 && plan.optimizer != OptimizerKind::adam,
            "--clip is for --optimizer adam, which sums a step's gradient before it moves");
  if (options.encoder == EncoderKind::features &&
      normalization_of(options.model) != Normalization::none) {
    // Fitted on the held-out parts of five corpora, by the log loss of the confidences.
    plan.temperature = 1 + plan.margin * (data.has_spans ? 0.17F : 0.08F);
  }
  if (is_recurrent(options.encoder) && normalization_of(options.model) != Normalization::none) {
    // A network is too sure even without a margin. Fitted on EWT's and Re-DocRED's held-out parts.
    plan.temperature = 1.4F + 0.5F * plan.margin;
  }
  if (options.threads > 0) plan.threads = options.threads;
  return plan;
}

std::string describe_plan(const TrainOptions& options, const Plan& plan) {
  std::string text = fmt::format("--model {}", model_kind_names[options.model]);
  const auto add_number = [&](std::string_view name, double value, bool is_shown) {
    if (is_shown) text += fmt::format(" --{} {}", name, short_number(value));
  };
  const auto add_flag = [&](std::string_view name, bool is_set) {
    if (is_set) text += fmt::format(" --{}", name);
  };
  if (options.model != ModelKind::hmm) {
    if (options.encoder != EncoderKind::features) {
      text += fmt::format(" --encoder {}{}", encoder_kind_names[options.encoder],
                          describe_recurrent(options));
    }
    if (options.preset) text += fmt::format(" --features {}", preset_names[*options.preset]);
    text += fmt::format(" --optimizer {}", optimizer_names[plan.optimizer]);
    add_number("rate", plan.rate, plan.is_online());
    if (plan.schedule != Schedule::constant || options.schedule) {
      text += fmt::format(" --schedule {}", schedule_names[plan.schedule]);
    }
    add_number("batch", plan.batch, plan.is_online());
    add_number("margin", plan.margin, options.model != ModelKind::perceptron);
    add_number("dropout", plan.dropout, plan.is_online());
    add_number("clip", plan.clip, plan.clip > 0 || options.clip);
    add_number("l1", plan.l1, plan.l1 > 0);
    add_number("l2", plan.l2, true);
    add_number("min-count", options.min_count, options.min_count > 1);
  }
  add_flag("no-constraints", !options.constraints);
  add_flag("balanced", options.balanced);
  add_flag("partial", options.partial);
  add_flag("no-smoothing", !options.smoothing);
  add_flag("baum-welch", uses_baum_welch(options));
  return fmt::format("{} --seed {}", text, options.seed);
}

}  // namespace trellis
