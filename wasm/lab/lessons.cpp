// The arithmetic behind the figures of Learn: each step of learning with the counts that it is made
// of, and two structures that are no chains. web/api/types/lessons.ts has the same shapes.
#include <trellis/base/random.hpp>
#include <trellis/graph/belief_propagation.hpp>
#include <trellis/lattice/viterbi.hpp>
#include <trellis/parser/eisner.hpp>
#include <trellis/train/objectives/hinge.hpp>
#include <trellis/train/worksheet.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "hand_tables.hpp"

namespace trellis::wasm {
namespace {

/// Labelled sentences, as indices into the words and labels of some tables.
struct HandCorpus {
  HandCorpus(const HandTables& tables, const val& given) {
    for (const val& sentence : read_as<std::vector<val>>(given, "the sentences")) {
      const Fields fields(sentence, "a sentence");
      sentences.push_back(tables.indices_of(fields.find("words")));
      paths.push_back(tables.path_of(fields.required<std::vector<std::string>>("labels")));
      if (paths.back().empty() || paths.back().size() != sentences.back().size()) {
        throw Error("a sentence needs at least one word, and one label for each");
      }
    }
  }

  Blackboard observed_counts(const Blackboard& board) const {
    Blackboard counts = board.zeros();
    for (std::size_t index = 0; index < paths.size(); ++index) {
      counts.add_to_path(paths[index], sentences[index], 1);
    }
    return counts;
  }

  std::vector<std::vector<int>> sentences;
  std::vector<Path> paths;
};

/// Every number of the tables, in an order that depends only on their sizes.
std::vector<double*> cells_of_board(Blackboard& board) {
  std::vector<double*> cells;
  const auto add_row = [&cells](Blackboard::Row& row) {
    for (double& cell : row) cells.push_back(&cell);
  };
  board.start.resize(board.transitions.size());
  add_row(board.start);
  std::ranges::for_each(board.transitions, add_row);
  std::ranges::for_each(board.emissions, add_row);
  add_row(board.stop);
  return cells;
}

val counts_to_js(HandTables names, const Blackboard& counts) {
  names.board = counts;
  names.unit = NumberUnit::log;  // Which converts nothing.
  return names.to_js();
}

val count_hmm(const val& given, const val& sentences, const val& given_added) {
  HandTables tables(given);
  const auto added = read_as<double>(given_added, "the added count");
  if (!(added >= 0 && std::isfinite(added))) throw Error("the added count must be 0 or more");
  const Blackboard counts = HandCorpus(tables, sentences).observed_counts(tables.board);
  Blackboard smoothed = counts;
  for (double* cell : cells_of_board(smoothed)) *cell += added;
  tables.board.estimate(smoothed);
  return object_of({{"counts", counts_to_js(tables, counts)}, {"tables", tables.to_js()}});
}

val crf_gradient_step(const val& given, const val& sentences, const val& given_rate) {
  HandTables tables(given);
  const auto rate = read_as<double>(given_rate, "the rate");
  const HandCorpus corpus(tables, sentences);
  const auto log_probability_of = [&](std::size_t index) {
    const Worksheet sheet(tables.board, corpus.sentences[index]);
    return sheet.score(corpus.paths[index]) - sheet.log_partition();
  };
  const val log_probabilities = array_of(corpus.paths.size(), log_probability_of);
  Blackboard observed = corpus.observed_counts(tables.board);
  Blackboard expected = tables.board.expected_counts(corpus.sentences);
  const std::vector<double*> weights = cells_of_board(tables.board);
  const std::vector<double*> wanted = cells_of_board(observed);
  const std::vector<double*> found = cells_of_board(expected);
  for (std::size_t cell = 0; cell < weights.size(); ++cell) {
    *weights[cell] += rate * (*wanted[cell] - *found[cell]);
  }
  return object_of({{"observed", counts_to_js(tables, observed)},
                    {"expected", counts_to_js(tables, expected)},
                    {"logProbabilities", log_probabilities},
                    {"tables", tables.to_js()}});
}

/// Lets the trainers' own hinge loss take its step on typed tables.
struct BoardStructure {
  using Solution = Path;

  Blackboard& board;
  std::span<const int> sentence;
  Lattice scores;

  void handicap(const Path& path, float amount) {
    for (int token = 0; token < scores.tokens(); ++token) scores.node(token)[path[token]] -= amount;
  }
  void argmax(Path& path) const { Viterbi().decode(scores, path); }
  double score(const Path& path) const { return scores.score(path); }
  void add_gradient(const Path& path, float amount) { board.add_to_path(path, sentence, -amount); }
};

val margin_step(const val& given, const val& sentence, const val& given_margin) {
  HandTables tables(given);
  const HandCorpus corpus(tables, array_of(1, [&](int) -> const val& { return sentence; }));
  const std::vector<int>& words = corpus.sentences[0];
  const Worksheet before(tables.board, words);
  BoardStructure structure{tables.board, words, {}};
  tables.board.fill(words, structure.scores);
  Path rival;
  const auto margin = static_cast<float>(read_as<double>(given_margin, "the margin"));
  hinge_loss(structure, corpus.paths[0], margin, 1, rival);
  const auto name_of = [&](int label) { return tables.labels.name(label); };
  return object_of({{"tables", tables.to_js()},
                    {"rival", map_to_array(rival, name_of)},
                    {"rivalScore", before.score(rival)},
                    {"goldScore", before.score(corpus.paths[0])}});
}

val best_tree(const val& given) {
  const auto rows = read_as<std::vector<std::vector<double>>>(given, "the arcs");
  const int words = static_cast<int>(rows.size()) - 1;
  constexpr int most_words = 100;
  if (words < 1 || words > most_words) {
    throw Error(fmt::format("a tree needs from 1 to {} words", most_words));
  }
  ArcScores arcs;
  arcs.reset(words);
  for (int head = 0; head <= words; ++head) {
    if (std::ssize(rows[head]) != words) throw Error("each head needs a score for each word");
    for (int word = 0; word < words; ++word) {
      if (!(std::abs(rows[head][word]) <= 1e20)) throw Error("an arc's score is too large");
      arcs.at(head, word + 1) = static_cast<float>(rows[head][word]);
    }
  }
  Heads heads;
  Eisner().decode(arcs, heads);
  return object_of(
      {{"heads", plain_array(std::span(heads).subspan(1))}, {"score", arcs.score(heads)}});
}

/// Flips some pixels of a picture, and recovers it by sum-product on the grid.
val clean_image(const val& given) {
  const Fields fields(given, "the image");
  const auto pixels = fields.required<std::vector<int>>("pixels");
  const auto width = fields.required<int>("width");
  const auto noise = fields.required<double>("noise");
  const auto reward = static_cast<float>(fields.required<double>("agreement"));
  if (width < 1 || !(noise > 0 && noise < 1) || !std::isfinite(reward)) {
    throw Error("an image needs a width, a noise between 0 and 1, and a finite agreement");
  }
  Random random(fields.required<int>("seed"));
  Assignment noisy;
  FactorGraph graph;
  const int agreement = graph.add_table(2, 2, {reward, 0, 0, reward});
  for (int pixel = 0; pixel < std::ssize(pixels); ++pixel) {
    noisy.push_back((pixels[pixel] != 0) != (random.uniform() < noise) ? 1 : 0);
    std::array<float, 2> scores{};
    scores[noisy.back()] = static_cast<float>(std::log((1 - noise) / noise));
    graph.add_variable(scores);
    if (pixel % width > 0) graph.add_pair({pixel - 1}, {pixel}, agreement);
    if (pixel >= width) graph.add_pair({pixel - width}, {pixel}, agreement);
  }
  const Beliefs beliefs = propagate_beliefs(graph, {.product = Product::sum});
  const auto chance_of_ink = [](const std::vector<double>& chances) { return chances[1]; };
  return object_of({{"noisy", plain_array(noisy)},
                    {"beliefs", map_to_array(beliefs.probabilities, chance_of_ink)},
                    {"iterations", beliefs.solution.trace.size()},
                    {"converged", beliefs.solution.has_converged}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(lessons) {
  expose<count_hmm>("countHmm");
  expose<crf_gradient_step>("gradientStep");
  expose<margin_step>("marginStep");
  expose<best_tree>("bestTree");
  expose<clean_image>("cleanImage");
}

}  // namespace trellis::wasm
