#include <trellis/train/trainer.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/corpus/tokenizer_fit.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/text/text_table.hpp>
#include <trellis/train/learners/learner.hpp>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

namespace trellis {
namespace {

constexpr const char* checkpoint_key = "trellis-checkpoint";

Tokenizer tokenizer_for(const Corpus& corpus, const TrainOptions& options) {
  if (options.tokenizer) return *options.tokenizer;
  if (options.init && options.model == ModelKind::hmm) return options.init->text.tokenizer;
  return corpus.tokenizer ? *corpus.tokenizer : fit_tokenizer(corpus);
}

std::uint64_t hash_corpus(const Corpus& corpus, std::uint64_t hash) {
  const auto add = [&hash](const StringList& cells) {
    for (std::size_t index = 0; index < cells.size(); ++index) {
      hash = hash_combine(hash, hash_bytes(cells[index]));
    }
  };
  for (const Sentence& sentence : corpus.sentences) {
    std::ranges::for_each(sentence.columns, add);
    add(sentence.labels);
    add(sentence.attributes.names);
  }
  return hash;
}

}  // namespace

Trainer::Trainer(Corpus corpus, Corpus held_out, TrainOptions given, const Notice& notice)
    : corpus_(std::move(corpus)), held_out_(std::move(held_out)), recipe_(std::move(given)) {
  const TrainOptions& options = recipe_.options();
  if (corpus_.token_count() == 0) throw Error("there are no sentences to train on");
  const std::optional<HiddenStates> states = recipe_.hidden_states();
  dataset_ = states ? Dataset::unlabelled(corpus_, states->labels)
                    : Dataset::of(corpus_, options.partial, notice);
  const TrainingData data{.corpus = &corpus_,
                          .labels = &dataset_.labels,
                          .tokenizer = tokenizer_for(corpus_, options),
                          .stops_early = !held_out_.sentences.empty() && options.patience != 0};
  plan_ = recipe_.plan(data);
  outline_ = {.kind = std::string(recipe_.objective().name),
              .labels = dataset_.labels,
              .has_named_labels =
                  options.init ? options.init->has_named_labels : !states || states->are_named,
              .normalization = recipe_.objective().normalization,
              .text = {data.tokenizer, options.sentences},
              .layout = options.init && corpus_.layout.label_column.empty() ? options.init->layout
                                                                            : corpus_.layout,
              .vocabulary = vocabulary_of(corpus_),
              .catalog = &full_catalog()};
  outline_.card.set("data", describe_data(corpus_));
  if (options.init) outline_.card.set("pretrained", options.init->card.get("pretrained"));

  auto network = recipe_.assemble(data, dataset_, plan_);
  if (recipe_.objective().is_generative()) {
    learner_ = counting_learner(std::move(network), !states);
  } else {
    learner_ = plan_.is_online() ? online_learner(std::move(network), plan_, options.seed)
                                 : batch_learner(std::move(network), plan_);
  }
}

Trainer::~Trainer() = default;

bool Trainer::is_finished() const {
  const auto done = static_cast<int>(passes_.size());
  return has_converged_ || done >= plan_.epochs ||
         (stops_early() && done - best_pass_ >= plan_.patience);
}

double Trainer::pass_fraction() const { return learner_->fraction(); }

bool Trainer::step() {
  if (is_finished()) return false;
  if (const auto end = learner_->advance(static_cast<int>(passes_.size()))) {
    has_converged_ = end->has_converged;
    end_pass(end->loss);
  }
  return !is_finished();
}

void Trainer::end_pass(double loss) {
  PassReport& report = passes_.emplace_back(PassReport{static_cast<int>(passes_.size()) + 1, loss});
  if (held_out_.sentences.empty()) return;
  auto latest = std::make_shared<Model>(freeze());
  report.score = headline_score(latest, held_out_,
                                {.scoring = {.constraints = recipe_.options().constraints}});
  latest->card.set(held_out_score_key, describe_score(outline_, *report.score, held_out_));
  // Of equal scores the later wins, since its loss is lower.
  if (!stops_early() || best_pass_ == 0 || report.score >= passes_[best_pass_ - 1].score) {
    best_pass_ = report.pass;
    best_ = std::move(*latest);
  }
}

Model Trainer::freeze() {
  Model frozen = outline_;
  frozen.encoders = learner_->freeze();
  frozen.card.set("training", fmt::format("{} --epochs {}", recipe_.describe(plan_),
                                          std::max<std::size_t>(1, passes_.size())));
  return frozen;
}

Model Trainer::model() {
  if (recipe_.objective().is_generative() && passes_.empty()) {
    throw Error("an HMM has no counts until its first pass ends");
  }
  return best_ && (stops_early() || is_finished()) ? *best_ : freeze();
}

std::string Trainer::fingerprint() const {
  std::uint64_t hash = hash_bytes(recipe_.describe(plan_));
  if (const auto& file = recipe_.options().encoders.get<SparseSetup>().feature_template) {
    hash = hash_combine(hash, hash_bytes(file->text));
  }
  return fmt::to_string(hash_corpus(held_out_, hash_corpus(corpus_, hash)));
}

std::string Trainer::checkpoint() const {
  ArchiveWriter archive;
  learner_->save(archive);
  std::vector<double> history;
  for (const PassReport& report : passes_) {
    history.insert(history.end(), {report.loss, report.score.value_or(0)});
  }
  archive.put_bytes(
      "history", {reinterpret_cast<const char*>(history.data()), history.size() * sizeof(double)});
  archive.put_integers("best_pass", std::array{static_cast<std::uint32_t>(best_pass_)});
  if (best_) archive.put_bytes("best_model", save_model(*best_));
  return archive.finish(checkpoint_key, fingerprint());
}

void Trainer::resume(std::string_view bytes, std::string_view name) {
  try {
    ArchiveReader archive(bytes);
    const auto found = archive.file().metadata.find(checkpoint_key);
    if (found == archive.file().metadata.end()) {
      throw Error("it is not a checkpoint, which --checkpoint writes");
    }
    if (found->second != fingerprint()) {
      throw Error(
          "it comes from other data or other options; only --epochs, --patience and --threads may "
          "change");
    }
    learner_->load(archive);

    passes_.clear();
    std::array<double, 2> pass{};
    for (auto history = archive.file().tensor("history").bytes; history.size() >= sizeof pass;
         history.remove_prefix(sizeof pass)) {
      history.copy(reinterpret_cast<char*>(pass.data()), sizeof pass);
      passes_.push_back({static_cast<int>(passes_.size()) + 1, pass[0]});
      if (!held_out_.sentences.empty()) passes_.back().score = pass[1];
    }
    best_pass_ = static_cast<int>(archive.get_integers("best_pass", 1, passes_.size() + 1)[0]);
    if (best_pass_ > 0) best_ = *load_model(archive.file().tensor("best_model").bytes, "");
  } catch (const Error& error) {
    throw Error({name}, fmt::format("cannot resume from this file: {}", error.what()));
  }
}

Model train(Corpus corpus, const TrainOptions& options, const Notice& notice) {
  Trainer trainer(std::move(corpus), {}, options, notice);
  while (trainer.step()) {
  }
  return trainer.model();
}

}  // namespace trellis
