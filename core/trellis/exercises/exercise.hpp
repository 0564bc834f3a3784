#pragma once

#include <trellis/base/names.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// Exercises for pencil and paper. Each is tables to read and tables with blanks to fill in, so one
// marker and one page serve them all. See docs/exercises.md.
namespace trellis {

enum class ExerciseKind : std::uint8_t {
  viterbi,
  forward,
  beam,
  hmm_counts,
  perceptron,
  iob,
  scores
};
inline constexpr Names<ExerciseKind, 7> exercise_names{
    "exercise", {"viterbi", "forward", "beam", "hmm-counts", "perceptron", "iob", "scores"}};

/// A value for each blank of an exercise: a number, or the index of a choice.
using BlankValues = std::vector<double>;

/// A usual mistake, and what it makes of one blank.
struct Slip {
  std::string_view name;
  double value = 0;
  std::string_view advice;  ///< It never gives the answer away.
};

/// One blank, worked out from those before it.
struct WorkedStep {
  double value = 0;  ///< NaN if the earlier values leave nothing to work out.
  std::string working;
  std::vector<Slip> slips;
  std::vector<double> ties;  ///< Choices that are as good. Only wrong earlier values give any.
};

struct Blank {
  enum class Type : std::uint8_t {
    probability,
    score,  ///< From 0 to 1, or as papers print it, out of 100.
    integer,
    choice
  };

  std::string id;    ///< Unique in its exercise.
  std::string name;  ///< For a reader who cannot see the table.
  Type type = Type::probability;
  std::vector<std::string> choices;
  double key = 0;  ///< From the library's own algorithm.
  /// From the keys this gives the key. From a student's values it gives what follows from them.
  std::function<WorkedStep(const BlankValues& earlier)> work;

  /// A value as the key prints it.
  std::string text_of(double value) const;
};
inline constexpr Names<Blank::Type, 4> blank_type_names{
    "type of blank", {"probability", "score", "integer", "choice"}};

struct ExerciseTable {
  struct Cell {
    std::string text;
    int blank = -1;  ///< Its index, if the cell is one.
  };
  struct Row {
    std::string heading;
    std::vector<Cell> cells;
  };

  std::string caption;
  std::vector<std::string> columns;  ///< Empty for a list of questions.
  std::vector<Row> rows;
};

struct Exercise {
  std::string title;
  std::vector<std::string> task;  ///< Paragraphs.
  std::vector<ExerciseTable> given;
  std::vector<ExerciseTable> asked;
  std::vector<Blank> blanks;  ///< Each depends only on those before it.
  std::string point;          ///< What the answer shows. It belongs to the key.

  /// Returns the index of the new blank.
  int add(Blank blank);
  BlankValues keys() const;
};

/// A seed without what differs between a class list and a student's typing: letter case, spacing,
/// the encoding of accents, and the zeros that a spreadsheet drops from the front of a number.
std::string plain_seed(std::string_view seed);

/// The same seed gives the same variant on every platform and in every release, since teachers keep
/// their keys. Tests pin some.
Exercise make_exercise(ExerciseKind kind, std::string_view seed);

}  // namespace trellis
