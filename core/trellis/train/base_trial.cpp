#include <trellis/train/base_trial.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/tokenizer_fit.hpp>
#include <trellis/encoders/pretrained/word_states.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

// Settings that the user chose with sparse features in mind would not suit a network.
bool is_worth_tuning(const Corpus& corpus, const TrainOptions& options) {
  constexpr std::size_t enough_sentences = 400;
  return corpus.sentences.size() >= enough_sentences && !options.model && !options.optimizer &&
         !options.rate && !options.l1 && !options.l2 && !options.margin;
}

}  // namespace

bool BaseTrial::suits(const Corpus& corpus) {
  constexpr std::size_t fewest_sentences = 10;
  constexpr std::size_t most_tokens = 50'000;
  return corpus.sentences.size() >= fewest_sentences && corpus.token_count() <= most_tokens;
}

BaseTrial::BaseTrial(const Corpus& corpus, TrainOptions options, Pretrained base)
    : corpus_(&corpus),
      options_(std::move(options)),
      base_(std::move(base)),
      tunes_(options_.tuning ? options_.tuning == Tuning::all : is_worth_tuning(corpus, options_)),
      folds_(tunes_ ? 2 : most_folds),
      pool_(options_.threads.value_or(0)),
      sentences_read_(tunes_ ? corpus.sentences.size() : 0),
      runs_(2 * folds_) {
  options_.tuning.reset();
  options_.epochs.reset();  // A resumed run may have more, and must choose alike.
  options_.threads = 1;
  options_.calibration = false;
  if (!options_.tokenizer) options_.tokenizer = fit_tokenizer(corpus);
}

// A fold is one stretch of the corpus, so that its documents are new to the model that it scores.
Corpus BaseTrial::part(std::size_t fold, bool is_held_out) const {
  Corpus taken{.layout = corpus_->layout,
               .scheme = scheme_of(*corpus_, options_.partial ? is_partial_label : nullptr)};
  const std::size_t size = corpus_->sentences.size();
  for (std::size_t index = 0; index < size; ++index) {
    if ((index * folds_ / size == fold) == is_held_out) {
      taken.sentences.push_back(corpus_->sentences[index]);
    }
  }
  return taken;
}

void BaseTrial::advance(std::size_t index) {
  Run& run = runs_[index];
  if (run.score) return;
  if (!run.trainer) {
    TrainOptions options = options_;
    if (index < folds_) options.base = base_;
    if (index < folds_ && tunes_) options.tuning = Tuning::all;
    run.trainer = std::make_unique<Trainer>(part(index % folds_, false), Corpus(), options);
  } else if (!run.trainer->step()) {
    run.score = run.trainer->score(part(index % folds_, true));
    run.is_f1 = run.trainer->outline().has_spans();
    run.trainer.reset();
  }
}

bool BaseTrial::step() {
  constexpr std::size_t sentences_at_a_time = 64;
  if (sentences_read_ < corpus_->sentences.size()) {
    std::vector<const Sentence*> next;
    while (next.size() < sentences_at_a_time && sentences_read_ < corpus_->sentences.size()) {
      next.push_back(&corpus_->sentences[sentences_read_++]);
    }
    base_.states->learn(next, &pool_);
    return true;
  }
  run_tasks(&pool_, runs_.size(), [this](std::size_t index) { advance(index); });
  return std::ranges::any_of(runs_, [](const Run& run) { return !run.score; });
}

double BaseTrial::mean_score(bool with_base) const {
  double sum = 0;
  for (const Run& run : std::span(runs_).subspan(with_base ? 0 : folds_, folds_)) {
    sum += run.score.value_or(0);
  }
  return sum / static_cast<double>(folds_);
}

bool BaseTrial::helps() const {
  constexpr double least_gain = 0.005;
  return mean_score(true) >= mean_score(false) + least_gain;
}

std::string BaseTrial::describe() const {
  return fmt::format("in cross-validation {} is {} with {}{}, and {} without",
                     runs_[0].is_f1 ? "F1" : "accuracy", percent(mean_score(true)), base_.name,
                     tunes_ ? " tuned" : "", percent(mean_score(false)));
}

bool could_be_english(const Corpus& corpus) {
  const auto is_latin = [](char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; };
  const auto is_other = [](char byte) { return static_cast<unsigned char>(byte) >= 0xC0; };
  std::ptrdiff_t balance = 0;
  for (const Sentence& sentence : corpus.sentences) {
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      const std::string_view word = sentence.words()[token];
      balance += std::ranges::count_if(word, is_latin) - std::ranges::count_if(word, is_other);
    }
  }
  return balance > 0;
}

}  // namespace trellis
