// A beam of two over three labels. Each word has a table of extensions, and then the paths kept.
#include <trellis/base/format.hpp>
#include <trellis/exercises/pencil_model.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace trellis::exercises {
namespace {

constexpr int beam_labels = 3;
constexpr int beam_width = 2;
constexpr std::array<std::string_view, beam_width> rank_names{"best", "second"};

/// Where one word's blanks are.
struct BeamStep {
  int token = 0;
  int first_cell = 0;    ///< Then by the rank of the path extended, and by label.
  int first_parent = 0;  ///< The paths kept at the word before, by rank.

  int parents() const { return token == 0 ? 1 : beam_width; }
  int cell(int parent, int label) const { return first_cell + parent * beam_labels + label; }
};

struct Extension {
  Path path;
  double probability = 0;
  int parent = 0;
};

/// A step's cells, best first.
std::vector<Extension> ranked_extensions(const PencilModel& hmm, const BeamStep& step,
                                         const BlankValues& values) {
  std::vector<Extension> ranked;
  for (int parent = 0; parent < step.parents(); ++parent) {
    for (int label = 0; label < beam_labels; ++label) {
      Path path = hmm.path_at(values[step.first_parent + parent], step.token);
      path.push_back(label);
      ranked.push_back({std::move(path), values[step.cell(parent, label)], parent});
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), &Extension::probability);
  return ranked;
}

WorkedStep work_kept(const PencilModel& hmm, const BeamStep& step, int rank,
                     const BlankValues& values) {
  const std::vector<Extension> ranked = ranked_extensions(hmm, step, values);
  const auto choice = [&](const Extension& one) -> double { return hmm.index_of(one.path); };
  const bool is_last = step.token + 1 == hmm.tokens();
  WorkedStep worked{choice(ranked[rank]),
                    fmt::format("{} is the {}largest", decimal(ranked[rank].probability),
                                rank == 0 ? "" : "second ")};
  for (const Extension& other : ranked) {
    if (other.probability == ranked[rank].probability) worked.ties.push_back(choice(other));
  }
  if (worked.ties.size() == 1) worked.ties.clear();
  if (!is_last) {
    // Two paths in each other's places are one slip.
    const bool is_swapped = rank == 1 && values[step.cell(step.parents(), 0)] == choice(ranked[1]);
    if (is_swapped) worked.ties = {choice(ranked[0])};
    worked.slips.push_back(
        {"order", choice(ranked[1 - rank]),
         "That path is kept, but in the other place. The likelier comes first."});
  }
  if (step.token > 0) {
    worked.slips.push_back(
        {"own-row", choice(*std::ranges::find(ranked, rank, &Extension::parent)),
         "That is the best of one row. All six extensions compete, whichever path they extend."});
  }
  return worked;
}

WorkedStep work_extension(const PencilModel& hmm, const BeamStep& before, const BeamStep& step,
                          int parent, int label, const BlankValues& values) {
  if (step.token == 0) return work_first_cell(hmm, label);
  const Path path = hmm.path_at(values[step.first_parent + parent], step.token);
  const std::vector<Extension> offered = ranked_extensions(hmm, before, values);
  const auto found = std::ranges::find(offered, path, &Extension::path);
  // A student may keep a path that their own table does not have.
  const std::vector<double> parts = hmm.parts_of(path);
  const double so_far = found != offered.end()
                            ? found->probability
                            : std::reduce(parts.begin(), parts.end(), 1.0, std::multiplies());
  const double transition = hmm.entering(step.token, path.back(), label);
  const double emission = hmm.emitting(step.token, label);
  return {so_far * transition * emission,
          product_text(std::array{so_far, transition, emission}),
          {{"no-emission", so_far * transition, forgot_emission},
           {"no-transition", so_far * emission, forgot_transition},
           {"no-history", transition * emission,
            "That is this step alone. Multiply by the probability of the path that it extends."},
           {"transposed", so_far * hmm.entering(step.token, label, path.back()) * emission,
            transposed_transition}}};
}

/// The path of the candidate with that rank at that token.
Path path_on_beam(const Worksheet::Search& search, int token, int rank) {
  Path path(token + 1);
  for (; token >= 0; --token) {
    path[token] = search.steps[token][rank].label;
    rank = search.steps[token][rank].parent;
  }
  return path;
}

void add_extensions(const PencilModel& hmm, const Worksheet::Search& search, const BeamStep& before,
                    const BeamStep& step, Exercise& exercise) {
  const std::string& word = hmm.words[step.token];
  ExerciseTable table{fmt::format("Word {}, “{}”: each extension", step.token + 1, word),
                      hmm.labels};
  for (int parent = 0; parent < step.parents(); ++parent) {
    const std::string from = step.token == 0 ? "start" : fmt::format("{} path", rank_names[parent]);
    table.rows.push_back({step.token == 0 ? from : from + " +"});
    for (int label = 0; label < beam_labels; ++label) {
      const auto candidate = std::ranges::find_if(search.steps[step.token], [&](const auto& one) {
        return one.parent == parent && one.label == label;
      });
      const int blank = exercise.add(
          {.id = fmt::format("cell-{}-{}-{}", step.token + 1, parent + 1, hmm.labels[label]),
           .name = fmt::format("{} at “{}”, from the {}", hmm.labels[label], word, from),
           .key = std::exp(candidate->score),
           .work = [=](const BlankValues& values) {
             return work_extension(hmm, before, step, parent, label, values);
           }});
      table.rows.back().cells.push_back({.blank = blank});
    }
  }
  exercise.asked.push_back(std::move(table));
}

void add_kept(const PencilModel& hmm, const Worksheet::Search& search, const BeamStep& step,
              Exercise& exercise) {
  const std::string& word = hmm.words[step.token];
  const bool is_last = step.token + 1 == hmm.tokens();
  ExerciseTable table{is_last ? "The result" : fmt::format("Kept after “{}”", word)};
  for (int rank = 0; rank < (is_last ? 1 : beam_width); ++rank) {
    const int blank = exercise.add(
        {.id = fmt::format("kept-{}-{}", step.token + 1, rank + 1),
         .name = fmt::format("The {} path after “{}”", rank_names[rank], word),
         .type = Blank::Type::choice,
         .choices = hmm.path_names(step.token + 1),
         .key = static_cast<double>(hmm.index_of(path_on_beam(search, step.token, rank))),
         .work = [=](const BlankValues& values) { return work_kept(hmm, step, rank, values); }});
    table.rows.push_back(question(fmt::format("{} path", rank_names[rank]), blank));
  }
  exercise.asked.push_back(std::move(table));
}

}  // namespace

std::optional<Exercise> draw_beam(Random& random) {
  const PencilModel hmm = draw_pencil_hmm(random, beam_labels);
  const Worksheet sheet = worksheet_of(hmm);
  const Path greedy = sheet.search(1).path;
  if (!are_far_apart(sheet.score(sheet.best_path()), sheet.score(greedy))) return {};
  if (!is_clear_search(sheet, 1) || !is_clear_search(sheet, beam_width)) return {};
  const Worksheet::Search search = sheet.search(beam_width, beam_width * beam_labels);
  const std::vector<Path> best = sheet.best_paths(2);
  if (search.path != best[0] || !are_far_apart(sheet.score(best[0]), sheet.score(best[1]))) {
    return {};
  }

  Exercise exercise{
      .title = "Run a beam search",
      .task = {hmm_introduction(hmm),
               "Search with a beam of width 2. At each word, extend each kept path by each label: "
               "its probability so far × transition × emission. Keep the two likeliest of all "
               "those extensions, even if they end in the same label."},
      .given = hmm_tables(hmm)};
  BeamStep before;
  for (int token = 0; token < hmm.tokens(); ++token) {
    const int next = static_cast<int>(exercise.blanks.size());
    const BeamStep step{token, next, std::max(0, next - beam_width)};
    add_extensions(hmm, search, before, step, exercise);
    add_kept(hmm, search, step, exercise);
    before = step;
  }
  exercise.point = fmt::format(
      "The second place on the beam matters. Greedy search keeps one path, and ends with {} at {}. "
      "This beam ends with {} at {}, which is the best of all 27 paths, though a beam cannot "
      "promise that.",
      hmm.name_of(greedy), decimal(std::exp(sheet.score(greedy))), hmm.name_of(search.path),
      decimal(std::exp(sheet.score(search.path))));
  return exercise;
}

}  // namespace trellis::exercises
