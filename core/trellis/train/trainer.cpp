#include <trellis/train/trainer.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/tokenizer_fit.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/text/text_table.hpp>
#include <trellis/train/distillation/soft_labels.hpp>
#include <trellis/train/inheritance.hpp>
#include <trellis/train/learners/learner.hpp>

#include <algorithm>
#include <iterator>
#include <utility>

namespace trellis {
namespace {

bool has_labels(const Corpus& corpus) {
  return std::ranges::any_of(corpus.sentences,
                             [](const Sentence& sentence) { return !sentence.labels.empty(); });
}

// Whether the two models label a sample of the corpus all but alike.
bool label_alike(const Model& first, const Model& second, const Corpus& corpus) {
  Tagger before(std::make_shared<Model>(first));
  Tagger after(std::make_shared<Model>(second));
  const std::size_t stride = 1 + corpus.sentences.size() / 200;
  std::size_t changed = 0;
  for (std::size_t index = 0; index < corpus.sentences.size(); index += stride) {
    const Sentence& sentence = corpus.sentences[index];
    changed += before.tag(sentence).labels == after.tag(sentence).labels ? 0 : 1;
  }
  return changed * stride * 100 < corpus.sentences.size();
}

}  // namespace

Trainer::Trainer(Corpus corpus, Corpus held_out, TrainOptions given, const Notice& notice)
    : Trainer(std::move(corpus), std::move(held_out), std::move(given), notice, nullptr) {}

Trainer::Trainer(Corpus corpus, Corpus held_out, TrainOptions given, const Notice& notice,
                 std::shared_ptr<const FeatureSet> features)
    : corpus_(std::move(corpus)),
      held_out_(std::move(held_out)),
      recipe_(std::move(given), has_labels(corpus_)) {
  const TrainOptions& options = recipe_.options();
  if (corpus_.token_count() == 0) throw Error("there are no sentences to train on");
  dataset_ = recipe_.take_corpus(corpus_, notice);
  if (options.soft_labels) options.soft_labels->add_to(dataset_);
  const bool keeps_labels = recipe_.request().keeps_labels;
  const Tokenizer tokenizer = options.tokenizer   ? *options.tokenizer
                              : keeps_labels      ? options.init->text.tokenizer
                              : corpus_.tokenizer ? *corpus_.tokenizer
                                                  : fit_tokenizer(corpus_);
  TrainingData data{.corpus = &corpus_,
                    .labels = &dataset_.labels,
                    .tokenizer = tokenizer,
                    .stops_early = !held_out_.sentences.empty() && options.patience != 0,
                    .features = std::move(features)};
  plan_ = recipe_.plan(data);
  draw_outline(tokenizer);
  save_model(outline_);  // Labels that no file could hold fail now, and not after training.

  recipe_.prepare(data);
  features_ = data.features;
  auto network = recipe_.assemble(data, dataset_, plan_);
  if (recipe_.objective().is_generative()) {
    learner_ = counting_learner(std::move(network), !recipe_.hidden_states());
  } else {
    learner_ = plan_.is_online() ? online_learner(std::move(network), plan_, options.seed)
                                 : batch_learner(std::move(network), plan_);
  }
  calibration_ = Calibration(outline_.temperature);
  // A few corrections are no fair sample of the text that the model will meet, and a teacher's
  // labels cannot say how often its student is right.
  if (recipe_.calibrates() && held_out_.sentences.empty() && !recipe_.request().is_correction &&
      !options.soft_labels) {
    folds_left_ = calibration_folds(corpus_, options.encoder == "features");
  }
}

Trainer::~Trainer() = default;

void Trainer::draw_outline(Tokenizer tokenizer) {
  const TrainOptions& options = recipe_.options();
  const Model* old = recipe_.request().keeps_labels ? options.init.get() : nullptr;
  const auto states = recipe_.hidden_states();
  outline_ = {
      .kind = std::string(recipe_.objective().name),
      .labels = dataset_.labels,
      .has_named_labels = old != nullptr ? old->has_named_labels : !states || states->are_named,
      .normalization = recipe_.objective().normalization,
      .temperature = old != nullptr         ? old->temperature
                     : recipe_.calibrates() ? plan_.temperature
                                            : 1,
      .text = {tokenizer, options.sentences.value_or(old != nullptr ? old->text.sentences
                                                                    : SentenceRule::automatic)},
      .layout =
          old != nullptr && corpus_.layout.label_column.empty() ? old->layout : corpus_.layout,
      .card = options.init && !options.base ? inherited_card(options.init->card, old != nullptr)
                                            : Card(),
      .catalog = &full_catalog()};
  // A model that has forgotten its words cannot tell which are unknown, and nor can its heir.
  if (old == nullptr || !old->vocabulary.empty()) {
    outline_.vocabulary = vocabulary_of(corpus_, old != nullptr ? old->vocabulary : Vocabulary());
  }
  for (const Card& source : options.credited) add_credit(outline_.card, source);
  if (options.base) add_credit(outline_.card, options.base->model->card);
  outline_.card.set("data", describe_data(corpus_));
}

bool Trainer::has_learnt() const {
  const auto done = static_cast<int>(passes_.size());
  return has_converged_ || done >= plan_.epochs ||
         (stops_early() && done - best_pass_ >= plan_.patience);
}

bool Trainer::is_finished() const { return has_learnt() && folds_left_ == 0; }

double Trainer::pass_fraction() const { return learner_->fraction(); }

bool Trainer::step() {
  if (is_finished()) return false;
  if (has_learnt()) {
    step_fold();
  } else if (const auto end = learner_->advance(static_cast<int>(passes_.size()))) {
    has_converged_ = end->has_converged;
    end_pass(end->loss);
  }
  return !is_finished();
}

void Trainer::end_pass(double loss) {
  PassReport& report = passes_.emplace_back(PassReport{static_cast<int>(passes_.size()) + 1, loss});
  if (held_out_.sentences.empty()) return;
  auto latest = std::make_shared<Model>(freeze());
  report.score = score(latest, held_out_);
  // Of equal scores the later wins, since its loss is lower.
  if (!stops_early() || best_pass_ == 0 || report.score >= passes_[best_pass_ - 1].score) {
    best_pass_ = report.pass;
    best_ = std::move(*latest);
  }
}

double Trainer::score(const std::shared_ptr<const Model>& model, const Corpus& gold) const {
  return held_out_score(model, gold, recipe_.unsaid(), recipe_.options().constraints);
}

void Trainer::step_fold() {
  if (fold_ && fold_->step()) return;
  try {
    if (fold_) {
      calibration_.add(fold_->uncalibrated_model(), calibration_fold(corpus_, folds_left_ - 1),
                       recipe_.unsaid(),
                       static_cast<double>(corpus_.token_count()) /
                           static_cast<double>(fold_->corpus_.token_count()));
    } else if (needs_calibration(recipe_.request().keeps_labels ? freeze() : outline_)) {
      TrainOptions options = recipe_.options();
      options.calibration = false;
      options.tokenizer = outline_.text.tokenizer;
      if (options.init) options.new_labels = !recipe_.request().keeps_labels;
      if (recipe_.request().keeps_labels) options.tuning = Tuning::all;
      Corpus part = calibration_fold(corpus_, folds_left_);
      part.scheme = outline_.labels.scheme();
      fold_.reset(new Trainer(std::move(part), {}, std::move(options), {}, features_));
      return;
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a part may lack what the whole has.
  }
  fold_.reset();
  --folds_left_;
}

Model Trainer::freeze() {
  Model frozen = outline_;
  frozen.encoders = learner_->freeze();
  const TrainOptions& options = recipe_.options();
  std::string training = recipe_.describe(plan_);
  for (const TrainOptions::Input& input : options.inputs) training += ' ' + input.option;
  if (options.init && !options.base && !recipe_.request().keeps_labels) training += " --new-labels";
  if (!options.calibration) training += " --no-calibration";
  frozen.card.set("training", fmt::format("{} --epochs {}", training,
                                          std::max<std::size_t>(1, passes_.size())));
  return frozen;
}

Model Trainer::uncalibrated_model() {
  if (recipe_.objective().is_generative() && passes_.empty()) {
    throw Error("an HMM has no counts until its first epoch ends");
  }
  return best_ && (stops_early() || has_learnt()) ? *best_ : freeze();
}

// A model that has gone on and still gives its old labels keeps its old calibration too.
bool Trainer::needs_calibration(const Model& model) const {
  return recipe_.calibrates() &&
         !(recipe_.request().keeps_labels && label_alike(*recipe_.options().init, model, corpus_));
}

Model Trainer::model() {
  const auto model = std::make_shared<Model>(uncalibrated_model());
  if (held_out_.sentences.empty()) {
    model->temperature = calibration_.temperature();
    return recipe_.finish(std::move(*model));
  }
  if (needs_calibration(*model)) {
    Calibration calibration(outline_.temperature);
    calibration.add(*model, held_out_, recipe_.unsaid());
    model->temperature = calibration.temperature();
  }
  model->card.set(held_out_score_key, describe_score(*model, score(model, held_out_), held_out_));
  return recipe_.finish(std::move(*model));
}

Model train(Corpus corpus, const TrainOptions& options, const Notice& notice) {
  Trainer trainer(std::move(corpus), {}, options, notice);
  while (trainer.step()) {
  }
  return trainer.model();
}

}  // namespace trellis
