// Decodes, and learns from, numbers that the user typed.
#include <trellis/lattice/local_normalizer.hpp>
#include <trellis/lattice/posterior.hpp>
#include <trellis/train/worksheet.hpp>

#include <algorithm>
#include <cmath>

#include "../inputs.hpp"
#include "../results.hpp"
#include "analysis.hpp"
#include "hand_tables.hpp"

namespace trellis::wasm {
namespace {

constexpr Names<Normalization, 2> hand_normalization_names{"normalisation", {"global", "local"}};

constexpr int extensions_below_the_cut = 6;

val worked_path(const Worksheet& sheet, const Path& path) {
  const double score = sheet.score(path);
  return object_of({{"labels", plain_array(path)},
                    {"score", score},
                    {"probability", std::exp(score - sheet.log_partition())},
                    {"illegal", val::array()},
                    {"spans", val::array()}});
}

/// A `SearchTrace`, and the token at which it lost the best path. One that ties has lost nothing.
std::pair<val, std::optional<int>> worked_search(const Worksheet& sheet, int width) {
  const Worksheet::Search search = sheet.search(width, extensions_below_the_cut);
  const bool is_best = sheet.is_best(search.path);
  std::vector<int> found = Worksheet::ranks_of(search, search.path);
  std::vector<int> best = is_best ? found : Worksheet::ranks_of(search, sheet.best_path());
  const auto lost = std::ranges::find_if(best, [&](int rank) { return rank >= width; });
  const auto lost_at = static_cast<int>(lost - best.begin());
  if (search.is_stuck) found.clear();
  found.resize(sheet.tokens(), -1);
  best.resize(sheet.tokens(), -1);
  const auto describe_step = [&](int token) {
    const auto& step = search.steps[token];
    return array_of(static_cast<int>(step.size()), [&](int rank) {
      return object_of({{"parent", token == 0 ? -1 : step[rank].parent},
                        {"label", step[rank].label},
                        {"score", step[rank].score},
                        {"kept", rank < width},
                        {"leadsToResult", rank == found[token]},
                        {"leadsToBest", rank == best[token]}});
    });
  };
  val trace = worked_path(sheet, search.path);
  trace.set("steps", array_of(sheet.tokens(), describe_step));
  if (search.is_stuck) trace.set("stuckAt", search.path.size());
  return {trace, is_best ? std::nullopt : std::optional(lost_at)};
}

/// An `Analysis` from a Worksheet.
val textbook_analysis(const HandTables& tables, const std::vector<int>& words, bool is_local,
                      const Fields& options) {
  const auto [width, paths] =
      size_of_analysis(options, static_cast<int>(words.size()), tables.labels.size());
  const Worksheet sheet(tables.board, words, is_local);
  const auto [greedy, greedy_left_at] = worked_search(sheet, 1);
  const auto [beam, beam_lost_at] = worked_search(sheet, width);
  val viterbi = worked_path(sheet, sheet.best_path());
  viterbi.set("best", rows_to_js(sheet.best()));
  viterbi.set("backPointers", rows_to_js(sheet.back_pointers()));
  Path posterior;
  Posterior().decode(sheet.lattice(), posterior);
  val gold = val::undefined();
  if (std::vector<std::string> names; options.get("gold", names)) {
    if (names.size() != words.size()) throw Error("gold needs one label for each word");
    gold = worked_path(sheet, tables.path_of(names));
  }
  const val transitions = rows_to_js(tables.board.transitions);
  const auto marginals_at = [&](int token) {
    return array_of(sheet.labels(), [&](int label) { return sheet.marginal(token, label); });
  };
  return object_of({
      {"textbook", true},
      {"labels", label_names_of(tables.labels)},
      {"start", plain_array(sheet.start())},
      {"node", rows_to_js(sheet.emissions())},
      {"transitions", array_of(sheet.tokens(), [&](int) -> const val& { return transitions; })},
      {"leave", is_local ? rows_to_js(sheet.leave()) : val::undefined()},
      {"stop", plain_array(sheet.stop())},
      {"greedy", greedy},
      {"beam", beam},
      {"viterbi", viterbi},
      {"posterior", worked_path(sheet, posterior)},
      {"nbest", map_to_array(sheet.best_paths(paths),
                             [&](const Path& path) { return worked_path(sheet, path); })},
      {"disagreement", object_of({{"greedyLeftAt", to_js(greedy_left_at)},
                                  {"beamLostAt", to_js(beam_lost_at)},
                                  {"leastWidth", to_js(sheet.least_exact_width(64))}})},
      {"gold", gold},
      {"forward", rows_to_js(sheet.forward())},
      {"backward", rows_to_js(sheet.backward())},
      {"logPartition", sheet.log_partition()},
      {"marginals", array_of(sheet.tokens(), marginals_at)},
      {"probabilistic", true},
  });
}

val analyse_tables(const val& given, const val& sentence, const val& given_options) {
  const Fields options(given_options, "the options");
  Scheme scheme = Scheme::none;
  options.get("scheme", scheme_names, scheme);
  Normalization normalization = Normalization::global;
  options.get("normalisation", hand_normalization_names, normalization);
  const HandTables tables(given, scheme);
  const ScoreOptions scoring = score_options_of(
      options, tables.labels, {"beam", "nbest", "gold", "scheme", "normalisation", "textbook"});
  const std::vector<int> words = tables.indices_of(sentence);
  if (options.value_or("textbook", false)) {
    if (scheme != Scheme::none || !scoring.pins.empty()) {
      throw Error("textbook takes no scheme and no pins: give those steps the probability 0");
    }
    return textbook_analysis(tables, words, normalization == Normalization::local, options);
  }

  Lattice lattice;
  tables.board.fill(words, lattice);
  if (scoring.constraints) TransitionTable::mask_of(tables.labels).add_to(lattice);
  if (normalization == Normalization::local) LocalNormalizer().normalize(lattice);
  TextPins pins(scoring.pins);
  std::vector<Pin> checked;
  pins.take(lattice.tokens(), checked);
  pins.finish();
  for (const Pin& pin : checked) lattice.pin(pin.token, pin.label);
  return analysis_of(lattice, tables.labels, true, options);
}

val baum_welch_step(const val& given, const val& given_sentences) {
  HandTables tables(given);
  std::vector<std::vector<int>> sentences;
  for (const val& sentence : read_as<std::vector<val>>(given_sentences, "the sentences")) {
    sentences.push_back(tables.indices_of(sentence));
  }
  const double before = tables.board.log_likelihood(sentences);
  tables.board.reestimate(sentences);
  return object_of({{"tables", tables.to_js()},
                    {"logLikelihoodBefore", before},
                    {"logLikelihoodAfter", tables.board.log_likelihood(sentences)}});
}

val perceptron_step(const val& given, const val& sentence, const val& gold_names) {
  HandTables tables(given);
  const Path gold = tables.path_of(read_as<std::vector<std::string>>(gold_names, "gold"));
  const Path guess = tables.board.correct(tables.indices_of(sentence), gold);
  const auto name_of = [&](int label) { return tables.labels.name(label); };
  return object_of({{"tables", tables.to_js()}, {"predicted", map_to_array(guess, name_of)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(by_hand) {
  expose<analyse_tables>("analyseTables");
  expose<baum_welch_step>("baumWelchStep");
  expose<perceptron_step>("perceptronStep");
}

}  // namespace trellis::wasm
