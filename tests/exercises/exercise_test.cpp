// tests/api/exercises.test.ts holds the keys against enumeration, in WebAssembly.
#include <doctest/doctest.h>
#include <trellis/exercises/marking.hpp>

#include <algorithm>
#include <cmath>

using namespace trellis;

TEST_CASE("a seed's variant is the same here as in a browser") {
  const auto answers_of = [](ExerciseKind kind) {
    std::string text;
    for (const Blank& blank : make_exercise(kind, "s1234").blanks) {
      text += blank.text_of(blank.key) + ";";
    }
    return text;
  };
  CHECK(answers_of(ExerciseKind::viterbi) ==
        "0.72;0.01;0.0576;0.0288;0.004608;0.018144;Noun;Noun;Noun;Verb;Noun Verb Verb;Noun Noun "
        "Verb;");
  CHECK(answers_of(ExerciseKind::forward) ==
        "0.18;0.06;0.1218;0.0198;0.01011;0.00405;0.01416;0.006174;0.436;");
  CHECK(answers_of(ExerciseKind::perceptron) ==
        "Noun Noun Noun;6;4;2;0;−1;2;0;0;3;−1;−1;−1;1;−2;7;");
}

TEST_CASE("the rule that carries a slip forward gives the key from the key") {
  for (std::size_t kind = 0; kind < exercise_names.names.size(); ++kind) {
    for (int seed = 0; seed < 200; ++seed) {
      const Exercise exercise = make_exercise(ExerciseKind(kind), std::to_string(seed));
      const BlankValues keys = exercise.keys();
      CHECK(std::ranges::all_of(exercise.blanks, [&](const Blank& blank) {
        const WorkedStep step = blank.work(keys);
        return std::abs(step.value - blank.key) < 1e-12 && step.ties.empty();
      }));
    }
  }
}

TEST_CASE("any entries can be marked") {
  const std::vector<std::optional<double>> odd{{}, 0, 1, 2, -1, 0.5, 26, 1e14, 1e-300, 1e300, NAN};
  for (std::size_t kind = 0; kind < exercise_names.names.size(); ++kind) {
    const Exercise exercise = make_exercise(ExerciseKind(kind), "any");
    std::size_t state = 1;
    for (int round = 0; round < 200; ++round) {
      std::vector<std::optional<double>> entries(exercise.blanks.size());
      for (auto& entry : entries) entry = odd[(state = state * 48271 % 65521) % odd.size()];
      const std::vector<BlankMark> marks = mark_exercise(exercise, entries);
      CHECK(std::ranges::equal(marks, entries, [](const BlankMark& mark, const auto& entry) {
        return (mark.verdict == BlankMark::Verdict::empty) == !entry;
      }));
    }
  }
}
