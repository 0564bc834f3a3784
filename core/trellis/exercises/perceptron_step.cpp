// One update of the structured perceptron (Collins 2002), on small whole weights.
#include <trellis/base/format.hpp>
#include <trellis/exercises/pencil_model.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace trellis::exercises {
namespace {

/// The first blank, on which all the others depend.
constexpr int guess_blank = 0;

/// A weight's place in the three tables.
struct WeightPlace {
  enum class Table : std::uint8_t { start, transition, word };
  Table table = Table::start;
  int row = 0;
  int column = 0;

  double in(const Blackboard& board) const {
    if (table == Table::start) return board.start[column];
    return (table == Table::transition ? board.transitions : board.emissions)[row][column];
  }

  int uses_by(const Path& path) const {
    if (table == Table::start) return path[0] == column ? 1 : 0;
    if (table == Table::word) return path[column] == row ? 1 : 0;
    int uses = 0;
    for (std::size_t token = 1; token < path.size(); ++token) {
      if (path[token - 1] == row && path[token] == column) ++uses;
    }
    return uses;
  }
};

PencilModel draw_weights(Random& random) {
  PencilModel model = draw_pencil_hmm(random, 2);
  const auto draw_row = [&random](Blackboard::Row& row) {
    for (double& weight : row) weight = static_cast<double>(random.below(6)) - 2;
  };
  draw_row(model.numbers.start);
  std::ranges::for_each(model.numbers.transitions, draw_row);
  std::ranges::for_each(model.numbers.emissions, draw_row);
  return model;
}

WorkedStep work_path_score(const PencilModel& model, const Path& path) {
  const std::vector<double> parts = model.parts_of(path);
  return {std::reduce(parts.begin(), parts.end()),
          sum_text(parts),
          {{"no-start", std::reduce(parts.begin() + 1, parts.end()),
            "You left out the start weight of the first label."},
           {"words-only", parts[1] + parts[3] + parts[5],
            "Those are the word weights alone. Add the start and the transitions."}}};
}

WorkedStep work_guess(const PencilModel& model, const Worksheet& sheet, const Path& gold) {
  const std::vector<std::string> names = model.path_names(model.tokens());
  std::vector<std::string> scores(names.size());
  for (int index = 0; index < std::ssize(names); ++index) {
    const double score = sheet.score(model.path_at(index, model.tokens()));
    scores[index] = fmt::format("{} scores {}", names[index], decimal(score));
  }
  return {static_cast<double>(model.index_of(sheet.best_path())),
          joined(scores, "; "),
          {{"gold-for-guess", static_cast<double>(model.index_of(gold)),
            "Those are the gold labels. The model does not see them when it guesses."},
           {"greedy", static_cast<double>(model.index_of(sheet.search(1).path)),
            "That is what greedy search finds. The guess is the path with the highest total."}}};
}

WorkedStep work_weight(const PencilModel& model, const WeightPlace& place, const Path& gold,
                       const BlankValues& values) {
  const Path guess = model.path_at(values[guess_blank], model.tokens());
  const double old = place.in(model.numbers);
  const double gained = place.uses_by(gold);
  const double lost = place.uses_by(guess);
  // A guess that is gold would change nothing, and so earn points for copying the tables.
  return {
      guess == gold ? NAN : old + gained - lost,
      fmt::format("{} + {} − {}", decimal(old), decimal(gained), decimal(lost)),
      {{"reversed", old - gained + lost,
        "The signs are the wrong way round. Add for the gold path, and subtract for the guess."},
       {"no-subtraction", old + gained, "The guess uses this weight. Subtract 1 for each use."},
       {"no-addition", old - lost, "The gold path uses this weight. Add 1 for each use."},
       {"counted-once", old + std::min(gained, 1.0) - std::min(lost, 1.0),
        "One path takes this transition twice, and each use counts."}}};
}

std::string weight_name(const PencilModel& model, const WeightPlace& place) {
  const std::vector<std::string>& labels = model.labels;
  if (place.table == WeightPlace::Table::start) return labels[place.column] + " at the start";
  return place.table == WeightPlace::Table::transition
             ? fmt::format("{} after {}", labels[place.column], labels[place.row])
             : fmt::format("“{}” as {}", model.words[place.column], labels[place.row]);
}

/// Asks for each weight of `updated`. Returns their places, in the order of their blanks.
std::vector<WeightPlace> add_new_weights(const PencilModel& model, const Blackboard& updated,
                                         const Path& gold, Exercise& exercise) {
  constexpr std::array<std::string_view, 3> table_ids{"start", "transition", "word"};
  std::vector<WeightPlace> places;
  std::vector<ExerciseTable> tables =
      model.tables({"New start weights", "New transition weights", "New word weights"});
  for (int table = 0; table < std::ssize(tables); ++table) {
    for (int row = 0; row < std::ssize(tables[table].rows); ++row) {
      for (int column = 0; ExerciseTable::Cell& cell : tables[table].rows[row].cells) {
        const WeightPlace place{static_cast<WeightPlace::Table>(table), row, column++};
        places.push_back(place);
        cell = {.blank =
                    exercise.add({.id = fmt::format("{}-{}-{}", table_ids[table], row + 1, column),
                                  .name = "New weight of " + weight_name(model, place),
                                  .type = Blank::Type::integer,
                                  .key = place.in(updated),
                                  .work = [=](const BlankValues& values) {
                                    return work_weight(model, place, gold, values);
                                  }})};
      }
    }
  }
  exercise.asked.insert(exercise.asked.end(), tables.begin(), tables.end());
  return places;
}

WorkedStep work_new_score(const std::vector<WeightPlace>& places, std::span<const double> weights,
                          const Path& path, double old_score) {
  std::vector<double> terms;
  for (std::size_t index = 0; index < places.size(); ++index) {
    terms.insert(terms.end(), places[index].uses_by(path), weights[index]);
  }
  return {
      std::reduce(terms.begin(), terms.end()),
      sum_text(terms),
      {{"old-weights", old_score, "That is its score under the old weights. Use the new ones."}}};
}

}  // namespace

std::optional<Exercise> draw_perceptron(Random& random) {
  const PencilModel model = draw_weights(random);
  const int tokens = model.tokens();
  const Path gold = model.path_at(static_cast<double>(random.below(8)), tokens);
  const Worksheet before(model.numbers, model.sentence());
  Blackboard updated = model.numbers;
  const Path guess = updated.correct(model.sentence(), gold);
  const Worksheet after(updated, model.sentence());
  const auto has_one_best = [](const Worksheet& sheet) {
    return !sheet.is_best(sheet.best_paths(2)[1]);
  };
  const bool share_a_label = guess[0] == gold[0] || guess[1] == gold[1] || guess[2] == gold[2];
  if (guess == gold || !share_a_label || after.best_path() != gold) return {};
  if (!has_one_best(before) || !has_one_best(after)) return {};

  Exercise exercise{
      .title = "Take a perceptron step",
      .task = {fmt::format("A structured perceptron is learning to label “{}”. The right labels, "
                           "or gold path, are {}. A path’s score is the sum of its start weight, "
                           "its transition weights and its word weights.",
                           joined(model.words, " "), model.name_of(gold)),
               "Find the model’s guess, which is the path with the highest score. Then update the "
               "weights: add 1 each time that the gold path uses one, and subtract 1 each time "
               "that the guess does. Write every weight, changed or not."},
      .given = model.tables({"Start weights", "Transition weights", "Word weights"})};
  ExerciseTable questions{"Before the step"};
  const auto ask = [&](Blank blank) {
    const std::string name = blank.name;
    questions.rows.push_back(question(name, exercise.add(std::move(blank))));
  };
  ask({.id = "guess",
       .name = "The guess",
       .type = Blank::Type::choice,
       .choices = model.path_names(tokens),
       .key = static_cast<double>(model.index_of(guess)),
       .work = fixed_step(work_guess(model, before, gold))});
  ask({.id = "guess-score",
       .name = "Score of the guess",
       .type = Blank::Type::integer,
       .key = before.score(guess),
       .work = [=](const BlankValues& values) {
         return work_path_score(model, model.path_at(values[guess_blank], tokens));
       }});
  ask({.id = "gold-score",
       .name = "Score of the gold path",
       .type = Blank::Type::integer,
       .key = before.score(gold),
       .work = fixed_step(work_path_score(model, gold))});
  exercise.asked.push_back(questions);

  const std::size_t first_weight = exercise.blanks.size();
  const std::vector<WeightPlace> places = add_new_weights(model, updated, gold, exercise);
  questions = {"After the step"};
  ask({.id = "new-gold-score",
       .name = "New score of the gold path",
       .type = Blank::Type::integer,
       .key = after.score(gold),
       .work = [=, old = before.score(gold)](const BlankValues& values) {
         return work_new_score(places, std::span(values).subspan(first_weight), gold, old);
       }});
  exercise.asked.push_back(questions);
  exercise.point = fmt::format(
      "Where the two paths agree, the updates cancel. The rest lift the gold path from {} to {}, "
      "and take the guess from {} to {}, so the model now labels these words rightly.",
      decimal(before.score(gold)), decimal(after.score(gold)), decimal(before.score(guess)),
      decimal(after.score(guess)));
  return exercise;
}

}  // namespace trellis::exercises
