#pragma once

#include <trellis/base/thread_pool.hpp>
#include <trellis/train/trainer.hpp>

#include <memory>
#include <string>
#include <vector>

namespace trellis {

/// Finds out by cross-validation whether a base helps on a corpus, a few milliseconds at a time.
class BaseTrial {
 public:
  static constexpr std::size_t most_folds = 3;

  /// Whether the corpus is small enough to need a base, and large enough to tell.
  static bool suits(const Corpus& corpus);

  /// `corpus` must outlive it. The base is tuned if the options say so, or if the corpus is large
  /// enough for that to be worth its time.
  BaseTrial(const Corpus& corpus, TrainOptions options, Pretrained base);

  /// Does a little more. Returns false once there is no more to do. Throws on bad data or options.
  bool step();

  /// Whether the gain is worth a model that is larger and slower.
  bool helps() const;
  bool tunes() const { return tunes_; }
  /// "in cross-validation F1 is 61.20 with en-base, and 52.00 without".
  std::string describe() const;

 private:
  struct Run {
    std::unique_ptr<Trainer> trainer;
    std::optional<double> score;
    bool is_f1 = false;
  };

  Corpus part(std::size_t fold, bool is_held_out) const;
  void advance(std::size_t index);
  double mean_score(bool with_base) const;

  const Corpus* corpus_;
  TrainOptions options_;
  Pretrained base_;
  bool tunes_;
  std::size_t folds_;
  ThreadPool pool_;
  std::size_t sentences_read_ = 0;
  std::vector<Run> runs_;  // For each fold with the base, and then for each without.
};

/// Whether most of the words are in the Latin alphabet, as they must be for an English base to
/// help.
bool could_be_english(const Corpus& corpus);

}  // namespace trellis
