#pragma once

#include <trellis/api/base_choice.hpp>
#include <trellis/api/card_changes.hpp>
#include <trellis/api/pattern_choice.hpp>
#include <trellis/api/read_corpus.hpp>
#include <trellis/train/trainer.hpp>

#include <memory>
#include <optional>

namespace trellis {

/// A training run as a user asks for it: read() the corpus, hold_out() some, choose() until that is
/// done, start() a trainer, step it, and finish().
struct Training {
  TrainOptions options;
  BaseChoice base;
  std::optional<int> hold_out_last;
  CardChanges card;
  PatternChoice patterns;

  void declare(OptionSet& set);

  /// The features are to be the attributes that the caller's own function gives each token, beside
  /// those of any template. `name` is the function's, for the card. Call it after the options are
  /// set.
  void use_feature_function(std::string_view name);

  /// Throws, before it reads anything, if the options make no sense together.
  Corpus read(const ReadCorpus& source, ReadOptions reading);
  /// The held-out data, if any. `dev` is empty if the user gave no such corpus.
  Corpus hold_out(Corpus& corpus, const ReadCorpus& dev, ReadOptions reading) const;
  bool needs_shipped_base(const Corpus& corpus) const {
    return base.needs_shipped(corpus, options);
  }
  /// Does a little more of choosing a base. Returns false once there is no more to do.
  bool choose(const Corpus& corpus, const Notice& notice) {
    return base.choose(corpus, options, notice);
  }
  std::unique_ptr<Trainer> start(Corpus corpus, Corpus held_out, const Notice& notice) const;
  /// The best model so far, with the user's card.
  Model finish(Trainer& trainer) const;
  /// Writes what the user wants on a card, and keeps the credit and terms that are there.
  void sign(Card& written) const;

  bool keeps_records_whole = false;  ///< Whether read() found that the corpus is of records.
};

}  // namespace trellis
