#pragma once

#include <trellis/base/random.hpp>
#include <trellis/exercises/exercise.hpp>

#include <optional>
#include <span>

// Each function draws one variant, and gives it up if it has a tie or does not make its point.
// What they draw, in what order, and what they give up decide every seed's variant, so none of that
// may change. Their wording may.
namespace trellis::exercises {

std::optional<Exercise> draw_viterbi(Random& random);
std::optional<Exercise> draw_forward(Random& random);
std::optional<Exercise> draw_beam(Random& random);
std::optional<Exercise> draw_hmm_counts(Random& random);
std::optional<Exercise> draw_perceptron(Random& random);
std::optional<Exercise> draw_iob(Random& random);
std::optional<Exercise> draw_scores(Random& random);

template <typename Items>
const auto& draw_one(Random& random, const Items& items) {
  return items[random.below(std::size(items))];
}

std::vector<std::string> words_in(std::string_view text);
std::string joined(std::span<const std::string> parts, std::string_view between);

/// In full if it ends within eight decimals, and otherwise to four significant digits.
std::string decimal(double value);

/// "a × b" or "a + b": a sum's negative terms are subtracted.
std::string product_text(std::span<const double> factors);
std::string sum_text(std::span<const double> terms);

/// For a blank that depends on no other.
std::function<WorkedStep(const BlankValues&)> fixed_step(WorkedStep step);

/// A row of a list of questions.
ExerciseTable::Row question(std::string heading, int blank);

}  // namespace trellis::exercises
