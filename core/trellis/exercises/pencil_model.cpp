#include <trellis/exercises/pencil_model.hpp>

#include <trellis/base/format.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace trellis::exercises {
namespace {

constexpr std::string_view nouns_or_verbs[] = {
    "watch ducks dive",   "fish farms smell", "school plays matter", "police guard ships",
    "train stops change", "time flies sting", "water plants float",  "book reviews help"};
constexpr std::string_view adjectives_too[] = {"cross level ground", "light back right",
                                               "present brief calm", "square round light",
                                               "round back square",  "model average light"};

/// Tenths that sum to 1, and none of them 0.
Blackboard::Row draw_tenths(Random& random, int count) {
  std::array cuts{1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  random.shuffle(std::span<int>(cuts).first(9));
  cuts[count - 1] = 10;
  std::sort(cuts.begin(), cuts.begin() + count);
  Blackboard::Row row(count);
  for (int index = 0; index < count; ++index) {
    row[index] = (cuts[index] - (index > 0 ? cuts[index - 1] : 0)) / 10.0;
  }
  return row;
}

ExerciseTable::Row row_of_numbers(const std::string& heading, const Blackboard::Row& numbers) {
  ExerciseTable::Row row{heading};
  for (const double number : numbers) row.cells.push_back({decimal(number)});
  return row;
}

}  // namespace

std::vector<int> PencilModel::sentence() const {
  std::vector<int> indices(words.size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

double PencilModel::entering(int token, int previous, int label) const {
  return token == 0 ? numbers.start[label] : numbers.transitions[previous][label];
}

std::vector<double> PencilModel::parts_of(const Path& path) const {
  std::vector<double> parts;
  for (int token = 0; token < std::ssize(path); ++token) {
    parts.push_back(entering(token, token > 0 ? path[token - 1] : 0, path[token]));
    parts.push_back(emitting(token, path[token]));
  }
  return parts;
}

std::vector<std::string> PencilModel::path_names(int length) const {
  std::vector<std::string> names(index_of(Path(length, label_count() - 1)) + 1);
  for (int index = 0; index < std::ssize(names); ++index) {
    names[index] = name_of(path_at(index, length));
  }
  return names;
}

int PencilModel::index_of(const Path& path) const {
  int index = 0;
  for (const int label : path) index = index * label_count() + label;
  return index;
}

Path PencilModel::path_at(double index, int length) const {
  Path path(length);
  for (int rest = static_cast<int>(index); length > 0; rest /= label_count()) {
    path[--length] = rest % label_count();
  }
  return path;
}

std::string PencilModel::name_of(const Path& path) const {
  std::string name;
  for (const int label : path) name += (name.empty() ? "" : " ") + labels[label];
  return name;
}

std::vector<ExerciseTable> PencilModel::tables(
    const std::array<std::string_view, 3>& captions) const {
  std::vector<ExerciseTable> made{
      {std::string(captions[0]), labels, {row_of_numbers("start", numbers.start)}},
      {std::string(captions[1]), labels},
      {std::string(captions[2]), words}};
  for (int label = 0; label < label_count(); ++label) {
    made[1].rows.push_back(row_of_numbers("after " + labels[label], numbers.transitions[label]));
    made[2].rows.push_back(row_of_numbers(labels[label], numbers.emissions[label]));
  }
  return made;
}

PencilModel draw_pencil_hmm(Random& random, int labels) {
  PencilModel hmm{.labels = {"Noun", "Verb", "Adj"}};
  hmm.labels.resize(labels);
  hmm.words =
      words_in(labels == 2 ? draw_one(random, nouns_or_verbs) : draw_one(random, adjectives_too));
  hmm.numbers.start = draw_tenths(random, labels);
  for (int label = 0; label < labels; ++label) {
    hmm.numbers.transitions.push_back(draw_tenths(random, labels));
    hmm.numbers.emissions.push_back(draw_tenths(random, hmm.tokens()));
  }
  return hmm;
}

Worksheet worksheet_of(const PencilModel& hmm) {
  Blackboard logs = hmm.numbers;
  const auto take_logs = [](Blackboard::Row& row) {
    for (double& number : row) number = std::log(number);
  };
  take_logs(logs.start);
  std::ranges::for_each(logs.transitions, take_logs);
  std::ranges::for_each(logs.emissions, take_logs);
  return {logs, hmm.sentence()};
}

std::vector<ExerciseTable> hmm_tables(const PencilModel& hmm) {
  return hmm.tables({"Start: P(first label)", "Transitions: P(label | label before)",
                     "Emissions: P(word | label)"});
}

std::string hmm_introduction(const PencilModel& hmm) {
  return fmt::format(
      "Here is a hidden Markov model (HMM) for the words “{}”. A path gives each word a label. Its "
      "probability is the product of its start, its transitions and its emissions. There is no "
      "step for ending the sentence.",
      joined(hmm.words, " "));
}

// A gap of about 13%. No ratio of decimals is e to this power, so no platform's rounding decides.
bool are_far_apart(double one, double other) { return std::abs(one - other) > 0.125; }

bool is_clear_search(const Worksheet& sheet, int width) {
  const Worksheet::Search search = sheet.search(width, 1);
  for (int token = 0; token < sheet.tokens(); ++token) {
    const auto& ranked = search.steps[token];
    const int kept = token + 1 < sheet.tokens() ? width : 1;
    for (int rank = 0; rank < kept; ++rank) {
      if (!are_far_apart(ranked[rank].score, ranked[rank + 1].score)) return false;
    }
  }
  return true;
}

WorkedStep work_first_cell(const PencilModel& hmm, int label) {
  const double start = hmm.numbers.start[label];
  const double emission = hmm.emitting(0, label);
  return {start * emission,
          product_text(std::array{start, emission}),
          {{"no-emission", start, forgot_emission},
           {"no-start", emission,
            "You left out the start. Multiply by the probability that a sentence begins with this "
            "label."}}};
}

}  // namespace trellis::exercises
