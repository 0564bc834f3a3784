#pragma once

#include <trellis/api/labelling/example.hpp>
#include <trellis/model/tagger.hpp>

namespace trellis {

/// What a model makes of an example. The numbers run from 0 to 1, and are 0 for a model whose
/// scores are not probabilities.
struct Guess {
  std::vector<Mark> marks;
  /// The probability that the guess is wrong somewhere: "least confidence", in active learning.
  double doubt = 0;
  /// For a labelled example: by how much the guessed label's marginal beats the given one's, at the
  /// token where that is most. It means little if the model was trained on the example.
  double disagreement = 0;
};

Guess guess_example(Tagger& tagger, const Example& example);

}  // namespace trellis
