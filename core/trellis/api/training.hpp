#pragma once

#include <trellis/api/card_changes.hpp>
#include <trellis/api/pattern_choice.hpp>
#include <trellis/api/read_corpus.hpp>
#include <trellis/train/trainer.hpp>

#include <memory>
#include <optional>

namespace trellis {

/// A training run as a user asks for it: read() the corpus, start() a trainer, step it, finish().
struct Training {
  TrainOptions options;
  std::optional<int> hold_out_last;
  CardChanges card;
  PatternChoice patterns;

  void declare(OptionSet& set);

  /// Throws, before it reads anything, if the options make no sense together.
  Corpus read(const ReadCorpus& source, ReadOptions reading);
  /// `dev` is empty if the user gave no held-out corpus.
  std::unique_ptr<Trainer> start(Corpus corpus, const ReadCorpus& dev, ReadOptions reading) const;
  /// The best model so far, with the user's card.
  Model finish(Trainer& trainer) const;
};

}  // namespace trellis
