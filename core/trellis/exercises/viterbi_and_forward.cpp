// The two exercises that fill the same table, one with a maximum and one with a sum.
#include <trellis/base/format.hpp>
#include <trellis/exercises/pencil_model.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace trellis::exercises {
namespace {

constexpr int noun_and_verb = 2;

enum class Recurrence : std::uint8_t { maximum, sum };

/// The table's cells are the first blanks, a token at a time.
int cell_at(int token, int label) { return token * noun_and_verb + label; }

/// The cell before, times the transition, for each label that it may have had.
std::array<double, 2> ways_into(const PencilModel& hmm, const BlankValues& cells, int token,
                                int label) {
  return {cells[cell_at(token - 1, 0)] * hmm.entering(token, 0, label),
          cells[cell_at(token - 1, 1)] * hmm.entering(token, 1, label)};
}

std::string way_text(const PencilModel& hmm, const BlankValues& cells, int token, int previous,
                     int label) {
  return product_text(
      std::array{cells[cell_at(token - 1, previous)], hmm.entering(token, previous, label)});
}

WorkedStep work_cell(const PencilModel& hmm, Recurrence recurrence, const BlankValues& cells,
                     int token, int label) {
  if (token == 0) return work_first_cell(hmm, label);
  const bool sums = recurrence == Recurrence::sum;
  const auto join = [sums](double one, double other) {
    return sums ? one + other : std::max(one, other);
  };
  const auto [first, second] = ways_into(hmm, cells, token, label);
  const std::array before{cells[cell_at(token - 1, 0)], cells[cell_at(token - 1, 1)]};
  const double emission = hmm.emitting(token, label);
  const Blackboard::Row& outgoing = hmm.numbers.transitions[label];
  WorkedStep step{
      join(first, second) * emission,
      fmt::format("{}({}{}{}) × {}", sums ? "" : "max", way_text(hmm, cells, token, 0, label),
                  sums ? " + " : ", ", way_text(hmm, cells, token, 1, label), decimal(emission)),
      {sums ? Slip{"maximum-for-sum", std::max(first, second) * emission,
                   "You took the larger way in, as Viterbi does. The forward algorithm adds them."}
            : Slip{"sum-for-maximum", (first + second) * emission,
                   "You added the ways in, as the forward algorithm does. Viterbi keeps only the "
                   "larger."},
       {"no-emission", join(first, second), forgot_emission},
       {"no-transition", join(before[0], before[1]) * emission, forgot_transition},
       {"transposed", join(before[0] * outgoing[0], before[1] * outgoing[1]) * emission,
        transposed_transition}}};
  if (sums) {
    step.slips.push_back({"no-brackets", first + second * emission,
                          "The emission multiplies the whole sum, and not only its last term."});
  } else {
    step.slips.push_back({"smaller-way", std::min(first, second) * emission,
                          "That is the smaller way in. Multiply each cell before by its "
                          "transition, and only then compare them."});
  }
  return step;
}

/// The exercise as far as its table. `logs` is the library's.
Exercise with_table(const PencilModel& hmm, Recurrence recurrence, const Worksheet::Table& logs) {
  const bool sums = recurrence == Recurrence::sum;
  Exercise exercise{.task = {hmm_introduction(hmm)}, .given = hmm_tables(hmm)};
  ExerciseTable table{sums ? "The forward table" : "The Viterbi table",
                      hmm.words,
                      {{hmm.labels[0]}, {hmm.labels[1]}}};
  for (int token = 0; token < hmm.tokens(); ++token) {
    for (int label = 0; label < noun_and_verb; ++label) {
      const int blank =
          exercise.add({.id = fmt::format("cell-{}-{}", token + 1, hmm.labels[label]),
                        .name = fmt::format("{} at “{}”", hmm.labels[label], hmm.words[token]),
                        .key = std::exp(logs[token][label]),
                        .work = [=](const BlankValues& cells) {
                          return work_cell(hmm, recurrence, cells, token, label);
                        }});
      table.rows[label].cells.push_back({.blank = blank});
    }
  }
  exercise.asked.push_back(std::move(table));
  return exercise;
}

/// The back-pointers come next, from the second token on.
int pointer_at(const PencilModel& hmm, int token, int label) {
  return cell_at(hmm.tokens() + token - 1, label);
}

WorkedStep work_pointer(const PencilModel& hmm, const BlankValues& cells, int token, int label) {
  const auto ways = ways_into(hmm, cells, token, label);
  const int winner = ways[1] > ways[0] ? 1 : 0;
  const bool is_tie = std::abs(ways[0] - ways[1]) < 1e-12;
  return {static_cast<double>(winner),
          fmt::format("{} is more than {}", way_text(hmm, cells, token, winner, label),
                      way_text(hmm, cells, token, 1 - winner, label)),
          {{"larger-cell", cells[cell_at(token - 1, 1)] > cells[cell_at(token - 1, 0)] ? 1.0 : 0.0,
            "That label has the larger cell, but the transition counts too. Compare the "
            "products."}},
          is_tie ? std::vector{0.0, 1.0} : std::vector<double>()};
}

Path column_maxima(const PencilModel& hmm, const BlankValues& cells) {
  Path path(hmm.tokens());
  for (int token = 0; token < hmm.tokens(); ++token) {
    path[token] = cells[cell_at(token, 1)] > cells[cell_at(token, 0)] ? 1 : 0;
  }
  return path;
}

WorkedStep work_best_path(const PencilModel& hmm, const BlankValues& values) {
  const int last = hmm.tokens() - 1;
  const auto traced_from = [&](int label) {
    Path path(hmm.tokens(), label);
    for (int token = last; token > 0; --token) {
      path[token - 1] = static_cast<int>(values[pointer_at(hmm, token, path[token])]);
    }
    return path;
  };
  const Path maxima = column_maxima(hmm, values);
  const Path path = traced_from(maxima[last]);
  WorkedStep step{
      static_cast<double>(hmm.index_of(path)),
      fmt::format("{} has the larger last cell; from there, follow the back-pointers",
                  hmm.labels[path[last]]),
      {{"column-maxima", static_cast<double>(hmm.index_of(maxima)),
        "You took the larger cell of each column. Do that only in the last, and then follow the "
        "back-pointers."},
       {"backwards", static_cast<double>(hmm.index_of({path.rbegin(), path.rend()})),
        "The back-pointers give the labels from last to first. Turn them round."}}};
  if (values[cell_at(last, 0)] == values[cell_at(last, 1)]) {
    step.ties = {static_cast<double>(hmm.index_of(traced_from(1)))};
  }
  return step;
}

void add_back_pointers(const PencilModel& hmm, const Worksheet& sheet, Exercise& exercise) {
  ExerciseTable table{"Back-pointers: the best label before",
                      {hmm.words.begin() + 1, hmm.words.end()},
                      {{hmm.labels[0]}, {hmm.labels[1]}}};
  for (int token = 1; token < hmm.tokens(); ++token) {
    for (int label = 0; label < noun_and_verb; ++label) {
      const int blank = exercise.add(
          {.id = fmt::format("back-{}-{}", token + 1, hmm.labels[label]),
           .name = fmt::format("Back-pointer of {} at “{}”", hmm.labels[label], hmm.words[token]),
           .type = Blank::Type::choice,
           .choices = hmm.labels,
           .key = static_cast<double>(sheet.back_pointers()[token][label]),
           .work = [=](const BlankValues& cells) {
             return work_pointer(hmm, cells, token, label);
           }});
      table.rows[label].cells.push_back({.blank = blank});
    }
  }
  exercise.asked.push_back(std::move(table));
}

std::string greedy_working(const PencilModel& hmm, const Path& path) {
  std::vector<std::string> steps;
  for (int token = 0; token < hmm.tokens(); ++token) {
    const auto step_to = [&](int label) {
      const int previous = token > 0 ? path[token - 1] : 0;
      return product_text(
          std::array{hmm.entering(token, previous, label), hmm.emitting(token, label)});
    };
    steps.push_back(
        fmt::format("{} is more than {}", step_to(path[token]), step_to(1 - path[token])));
  }
  return joined(steps, "; then ");
}

/// Whether every comparison in Viterbi's table is clear.
bool is_clear_table(const PencilModel& hmm, const Worksheet& sheet) {
  const Worksheet::Table& best = sheet.best();
  for (int token = 0; token < hmm.tokens(); ++token) {
    if (!are_far_apart(best[token][0], best[token][1])) return false;
    for (int label = 0; token > 0 && label < noun_and_verb; ++label) {
      const auto way = [&](int previous) {
        return best[token - 1][previous] + std::log(hmm.entering(token, previous, label));
      };
      if (!are_far_apart(way(0), way(1))) return false;
    }
  }
  return true;
}

/// Otherwise a student could read the transitions the wrong way round, and never know.
bool is_lopsided(const PencilModel& hmm) {
  return hmm.numbers.transitions[0][1] != hmm.numbers.transitions[1][0];
}

}  // namespace

std::optional<Exercise> draw_viterbi(Random& random) {
  const PencilModel hmm = draw_pencil_hmm(random, noun_and_verb);
  const Worksheet sheet = worksheet_of(hmm);
  if (!is_lopsided(hmm) || !is_clear_table(hmm, sheet) || !is_clear_search(sheet, 1)) return {};
  const Path best = sheet.best_path();
  const Path greedy = sheet.search(1).path;
  if (!are_far_apart(sheet.score(best), sheet.score(greedy))) return {};
  Exercise exercise = with_table(hmm, Recurrence::maximum, sheet.best());
  if (column_maxima(hmm, exercise.keys()) == best) return {};

  add_back_pointers(hmm, sheet, exercise);
  const int best_blank = exercise.add(
      {.id = "best-path",
       .name = "Viterbi’s path",
       .type = Blank::Type::choice,
       .choices = hmm.path_names(hmm.tokens()),
       .key = static_cast<double>(hmm.index_of(best)),
       .work = [=](const BlankValues& values) { return work_best_path(hmm, values); }});
  const WorkedStep greedy_step{
      static_cast<double>(hmm.index_of(greedy)),
      greedy_working(hmm, greedy),
      {{"looked-ahead", static_cast<double>(hmm.index_of(best)),
        "Greedy search never looks ahead or goes back. At each word it takes the label with the "
        "larger transition times emission."}}};
  const int greedy_blank = exercise.add({.id = "greedy-path",
                                         .name = "Greedy’s path",
                                         .type = Blank::Type::choice,
                                         .choices = hmm.path_names(hmm.tokens()),
                                         .key = greedy_step.value,
                                         .work = fixed_step(greedy_step)});
  exercise.asked.push_back(
      {.caption = "The paths",
       .rows = {question("Viterbi’s path", best_blank), question("Greedy’s path", greedy_blank)}});
  exercise.title = "Fill in a Viterbi table";
  exercise.task.emplace_back(
      "In each cell, write the probability of the best path that ends there: the largest of (cell "
      "before × transition), times the emission. Note the back-pointers, and read off the best "
      "path. Then find the path of greedy search, which fixes each label in turn.");
  exercise.point = fmt::format(
      "Greedy search goes wrong. Its path, {}, has probability {}, while Viterbi’s, {}, has {}. A "
      "label that looks best at one word can lead to poor steps later.",
      hmm.name_of(greedy), decimal(std::exp(sheet.score(greedy))), hmm.name_of(best),
      decimal(std::exp(sheet.score(best))));
  return exercise;
}

std::optional<Exercise> draw_forward(Random& random) {
  const PencilModel hmm = draw_pencil_hmm(random, noun_and_verb);
  const Worksheet sheet = worksheet_of(hmm);
  const Path best = sheet.best_path();
  const double log_share = sheet.score(best) - sheet.log_partition();
  // The best path has under half of the probability, so no maximum can pass for the sum.
  if (!is_lopsided(hmm) || !is_clear_table(hmm, sheet) || log_share > -0.75) return {};

  Exercise exercise = with_table(hmm, Recurrence::sum, sheet.forward());
  const int total = exercise.add(
      {.id = "total",
       .name = "P(words)",
       .key = std::exp(sheet.log_partition()),
       .work = [last = hmm.tokens() - 1](const BlankValues& cells) -> WorkedStep {
         const std::array ends{cells[cell_at(last, 0)], cells[cell_at(last, 1)]};
         return {ends[0] + ends[1],
                 sum_text(ends),
                 {{"maximum-for-sum", std::max(ends[0], ends[1]),
                   "A path may end in either label. Add the cells of the last column."},
                  {"whole-table", std::reduce(cells.begin(), cells.begin() + cell_at(last + 1, 0)),
                   "You added the whole table. The last column alone covers every path."}}};
       }});
  const std::vector<double> parts = hmm.parts_of(best);
  const std::string path = hmm.name_of(best);
  const int joint = exercise.add(
      {.id = "joint",
       .name = fmt::format("P(words, {})", path),
       .key = std::exp(sheet.score(best)),
       .work = fixed_step({std::reduce(parts.begin(), parts.end(), 1.0, std::multiplies()),
                           product_text(parts),
                           {{"no-emission", parts[0] * parts[2] * parts[4],
                             "You left out the emissions. Each word has one."}}})});
  const int share = exercise.add(
      {.id = "share",
       .name = fmt::format("P({} | words)", path),
       .key = std::exp(log_share),
       .work = [=](const BlankValues& values) -> WorkedStep {
         return {values[joint] / values[total],
                 fmt::format("{} / {}", decimal(values[joint]), decimal(values[total])),
                 {{"not-divided", values[joint],
                   "That is the probability of the path and the words together. Divide it by that "
                   "of the words."}}};
       }});
  ExerciseTable questions{"The sentence, and its best path"};
  for (const int blank : {total, joint, share}) {
    questions.rows.push_back(question(exercise.blanks[blank].name, blank));
  }
  exercise.asked.push_back(std::move(questions));
  exercise.title = "Fill in a forward table";
  exercise.task.push_back(fmt::format(
      "In each cell, write the total probability of all paths that end there: the sum of (cell "
      "before × transition), times the emission. Then find the probability of the words. The best "
      "path is {}: find its probability, and its share of that total.",
      path));
  exercise.point = fmt::format(
      "The best path has only {:.0f}% of the probability, so it is more likely wrong than right. "
      "The forward table adds up all eight paths without listing them.",
      100 * std::exp(log_share));
  return exercise;
}

}  // namespace trellis::exercises
