// Sets and marks exercises. Each call makes its variant anew, and keeps nothing.
#include <trellis/exercises/marking.hpp>

#include <algorithm>
#include <cmath>

#include "../values.hpp"

namespace trellis::wasm {
namespace {

Exercise exercise_of(const val& kind, const val& seed) {
  return make_exercise(exercise_names.parse(read_as<std::string>(kind, "the exercise")),
                       read_as<std::string>(seed, "the seed"));
}

val describe_exercise_tables(const Exercise& exercise, const std::vector<ExerciseTable>& tables) {
  const auto describe_cell = [&](const ExerciseTable::Cell& cell) {
    return cell.blank < 0 ? to_js(cell.text)
                          : object_of({{"blank", exercise.blanks[cell.blank].id}});
  };
  const auto describe_row = [&](const ExerciseTable::Row& row) {
    return object_of({{"heading", row.heading}, {"cells", map_to_array(row.cells, describe_cell)}});
  };
  return map_to_array(tables, [&](const ExerciseTable& table) {
    return object_of({{"caption", table.caption},
                      {"columns", plain_array(table.columns)},
                      {"rows", map_to_array(table.rows, describe_row)}});
  });
}

val describe_blank(const Blank& blank, const BlankValues& keys) {
  const bool is_choice = blank.type == Blank::Type::choice;
  const auto entry_for = [&](double value) {
    return is_choice ? to_js(blank.text_of(value)) : val(value);
  };
  WorkedStep step = blank.work(keys);
  std::erase_if(step.slips, [&](const Slip& slip) {
    return !std::isfinite(slip.value) || std::abs(slip.value - blank.key) < 1e-12;
  });
  const val slips = map_to_array(step.slips, [&](const Slip& slip) {
    return object_of({{"name", to_js(slip.name)},
                      {"entry", entry_for(slip.value)},
                      {"advice", to_js(slip.advice)}});
  });
  return object_of({{"id", blank.id},
                    {"name", blank.name},
                    {"type", to_js(blank_type_names[blank.type])},
                    {"choices", plain_array(blank.choices)},
                    {"key", entry_for(blank.key)},
                    {"answer", blank.text_of(blank.key)},
                    {"working", step.working},
                    {"slips", slips}});
}

val set_exercise(const val& kind, const val& seed) {
  const Exercise exercise = exercise_of(kind, seed);
  const BlankValues keys = exercise.keys();
  const auto describe = [&](const Blank& blank) { return describe_blank(blank, keys); };
  return object_of({{"seed", plain_seed(read_as<std::string>(seed, "the seed"))},
                    {"title", exercise.title},
                    {"task", plain_array(exercise.task)},
                    {"given", describe_exercise_tables(exercise, exercise.given)},
                    {"asked", describe_exercise_tables(exercise, exercise.asked)},
                    {"blanks", map_to_array(exercise.blanks, describe)},
                    {"point", exercise.point}});
}

double read_exercise_entry(const Blank& blank, const val& given) {
  if (blank.type != Blank::Type::choice) {
    return given.isNumber() ? given.as<double>() : read_as<double>(given, blank.id);
  }
  const auto found = std::ranges::find(blank.choices, read_as<std::string>(given, blank.id));
  return static_cast<double>(found - blank.choices.begin());
}

val mark_entries(const val& kind, const val& seed, const val& given) {
  const Exercise exercise = exercise_of(kind, seed);
  std::vector<std::optional<double>> entries(exercise.blanks.size());
  for (const auto& [id, entry] : Fields(given, "the entries").entries()) {
    const auto blank = std::ranges::find(exercise.blanks, id, &Blank::id);
    if (blank == exercise.blanks.end()) {
      throw Error(fmt::format("this exercise has no blank {}", quote(id)));
    }
    if (entry.isUndefined() || entry.isNull()) continue;
    entries[blank - exercise.blanks.begin()] = read_exercise_entry(*blank, entry);
  }
  const std::vector<BlankMark> marks = mark_exercise(exercise, entries);
  const auto describe_mark = [&](std::size_t index) {
    const BlankMark& mark = marks[index];
    const auto if_any = [](std::string_view text) {
      return text.empty() ? val::undefined() : to_js(text);
    };
    return entry_of(exercise.blanks[index].id,
                    object_of({{"verdict", to_js(verdict_names[mark.verdict])},
                               {"slip", if_any(mark.slip)},
                               {"advice", if_any(mark.advice)}}));
  };
  return object_of(
      {{"score", static_cast<int>(std::ranges::count_if(marks, &BlankMark::earns_point))},
       {"outOf", marks.size()},
       {"marks", record_of(array_of(marks.size(), describe_mark))}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(exercises) {
  expose<set_exercise>("makeExercise");
  expose<mark_entries>("markExercise");
}

}  // namespace trellis::wasm
