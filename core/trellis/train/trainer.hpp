#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/train/calibration.hpp>
#include <trellis/train/dataset.hpp>
#include <trellis/train/options.hpp>
#include <trellis/train/recipe.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

class Learner;

struct PassReport {
  int pass = 0;  ///< From 1.
  /// Summed over the corpus. For L-BFGS, with the penalties; for an HMM, minus the log likelihood.
  double loss = 0;
  std::optional<double> score;  ///< On held-out data: span F1, or accuracy, from 0 to 1.
};

/// The one training loop. It advances a few milliseconds at a time, so that its caller can draw
/// progress, or stop and take the best model so far.
class Trainer {
 public:
  /// Extracts the features. `held_out` may have no sentences. Throws on bad data or options.
  Trainer(Corpus corpus, Corpus held_out, TrainOptions given, const Notice& notice = {});
  ~Trainer();
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;

  /// Does a little more. Returns false once there is no more to do.
  bool step();
  bool is_finished() const;

  const Corpus& corpus() const { return corpus_; }
  const Corpus& held_out() const { return held_out_; }
  const Plan& plan() const { return plan_; }
  /// The model's labels, tokenizer and so on, without its weights.
  const Model& outline() const { return outline_; }
  const std::vector<PassReport>& passes() const { return passes_; }
  /// How much of the current pass is done, from 0 to 1.
  double pass_fraction() const;

  /// The best model so far, calibrated: that of the best epoch where there is early stopping, and
  /// else the latest.
  Model model();

  /// That model's headline score on `gold`, which leaves unsaid whatever the training corpus does.
  double score(const Corpus& gold) {
    return score(std::make_shared<Model>(uncalibrated_model()), gold);
  }

  bool has_checkpoints() const { return plan_.is_online() && !recipe_.objective().is_generative(); }
  /// The state of an online run. A trainer with the same data and options, the number of epochs
  /// and threads aside, can resume() from it and end with just the weights of an unbroken run.
  std::string checkpoint() const;
  /// `name` is the checkpoint's file, for messages.
  void resume(std::string_view bytes, std::string_view name);

 private:
  Trainer(Corpus corpus, Corpus held_out, TrainOptions given, const Notice& notice,
          std::shared_ptr<const FeatureSet> features);

  void draw_outline(Tokenizer tokenizer);
  double score(const std::shared_ptr<const Model>& model, const Corpus& gold) const;
  bool has_learnt() const;
  void end_pass(double loss);
  Model freeze();
  Model uncalibrated_model();
  bool needs_calibration(const Model& model) const;
  void step_fold();
  bool stops_early() const { return plan_.patience > 0 && !held_out_.sentences.empty(); }
  std::string fingerprint() const;
  std::string inputs_fingerprint() const;

  Corpus corpus_;
  Corpus held_out_;
  Recipe recipe_;
  Plan plan_;
  Dataset dataset_;
  Model outline_;
  std::unique_ptr<Learner> learner_;
  std::vector<PassReport> passes_;
  bool has_converged_ = false;
  int best_pass_ = 0;
  std::optional<Model> best_;

  // Without held-out data, the confidences are calibrated on smaller runs, after the real one.
  std::shared_ptr<const FeatureSet> features_;
  int folds_left_ = 0;
  std::unique_ptr<Trainer> fold_;
  Calibration calibration_{1};
};

/// The first release's checkpoints are of plain models, whose labels started afresh even with
/// --init. If `checkpoint` is one, this changes the options to those that resume it.
void upgrade_for_checkpoint(std::string_view checkpoint, TrainOptions& options);

/// Trains to the end.
Model train(Corpus corpus, const TrainOptions& options = {}, const Notice& notice = {});

}  // namespace trellis
