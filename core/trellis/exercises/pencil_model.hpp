#pragma once

#include <trellis/exercises/kinds.hpp>
#include <trellis/train/worksheet.hpp>

namespace trellis::exercises {

/// A model of one sentence, whose words all differ, with its numbers as they are printed.
struct PencilModel {
  std::vector<std::string> labels;
  std::vector<std::string> words;
  Blackboard numbers;

  int label_count() const { return static_cast<int>(labels.size()); }
  int tokens() const { return static_cast<int>(words.size()); }
  std::vector<int> sentence() const;

  /// The start or transition into `label`. The first token ignores `previous`.
  double entering(int token, int previous, int label) const;
  double emitting(int token, int label) const { return numbers.emissions[label][token]; }
  /// Those two for each token of a path, which may stop short.
  std::vector<double> parts_of(const Path& path) const;

  /// Paths are offered as choices, in the order of their labels.
  std::vector<std::string> path_names(int length) const;
  int index_of(const Path& path) const;
  Path path_at(double index, int length) const;
  std::string name_of(const Path& path) const;

  /// Start, transitions and emissions, under these captions.
  std::vector<ExerciseTable> tables(const std::array<std::string_view, 3>& captions) const;
};

/// An HMM in tenths, with no zeros, over three words that are nouns and verbs or, with three
/// labels, adjectives too.
PencilModel draw_pencil_hmm(Random& random, int labels);
/// The library's working of an HMM.
Worksheet worksheet_of(const PencilModel& hmm);
std::vector<ExerciseTable> hmm_tables(const PencilModel& hmm);
std::string hmm_introduction(const PencilModel& hmm);

/// Whether the greater of two log probabilities stays so when a student rounds on the way to them.
bool are_far_apart(double one, double other);
/// Whether each choice that a search of that width makes is so clear, the order of the kept too.
bool is_clear_search(const Worksheet& sheet, int width);

/// A cell of the first column, which is the same for every algorithm.
WorkedStep work_first_cell(const PencilModel& hmm, int label);

inline constexpr std::string_view forgot_emission =
    "You left out the emission. Multiply by the probability of this word under this label.";
inline constexpr std::string_view forgot_transition =
    "You left out the transition. Multiply by the probability of this label after the one before.";
inline constexpr std::string_view transposed_transition =
    "You read the transitions the wrong way round. The row is the label before, and the column is "
    "this one.";

}  // namespace trellis::exercises
