// Decodes, and learns from, numbers that the user typed.
#include <trellis/base/format.hpp>
#include <trellis/lattice/local_normalizer.hpp>
#include <trellis/train/blackboard.hpp>

#include <algorithm>
#include <cmath>

#include "../inputs.hpp"
#include "../results.hpp"
#include "analysis.hpp"

namespace trellis::wasm {
namespace {

enum class NumberUnit : std::uint8_t { log, probability };
constexpr Names<NumberUnit, 2> number_unit_names{"unit", {"log", "probability"}};
constexpr Names<Normalization, 2> hand_normalization_names{"normalisation", {"global", "local"}};

template <typename Convert>
void convert_numbers(Blackboard& board, Convert convert) {
  const auto convert_row = [&](Blackboard::Row& row) {
    std::ranges::transform(row, row.begin(), convert);
  };
  convert_row(board.start);
  convert_row(board.stop);
  std::ranges::for_each(board.transitions, convert_row);
  std::ranges::for_each(board.emissions, convert_row);
}

/// A `Tables`, in logarithms.
struct HandTables {
  explicit HandTables(const val& given, Scheme scheme = Scheme::none) : labels(scheme) {
    const Fields fields(given, "the tables");
    for (const auto& name : fields.required<std::vector<std::string>>("labels")) {
      if (labels.find(name) != LabelSet::missing) {
        throw Error(fmt::format("{} is listed twice", quote(name)));
      }
      labels.add(name);
    }
    words = fields.required<std::vector<std::string>>("words");
    fields.get("unit", number_unit_names, unit);
    fields.get("start", board.start);
    fields.get("stop", board.stop);
    board.transitions = fields.required<std::vector<Blackboard::Row>>("transitions");
    board.emissions = fields.required<std::vector<Blackboard::Row>>("emissions");
    if (unit == NumberUnit::probability) {
      convert_numbers(board, [](double p) { return std::log(p); });
    }
    board.check(labels.size(), static_cast<int>(words.size()));
  }

  std::vector<int> indices_of(const val& sentence) const {
    std::vector<int> indices;
    for (const auto& word : read_as<std::vector<std::string>>(sentence, "the words")) {
      const auto found = std::ranges::find(words, word);
      if (found == words.end()) throw Error(fmt::format("the tables have no word {}", quote(word)));
      indices.push_back(static_cast<int>(found - words.begin()));
    }
    return indices;
  }

  val to_js() const {
    Blackboard shown = board;
    if (unit == NumberUnit::probability) {
      convert_numbers(shown, [](double s) { return std::exp(s); });
    }
    const auto row = [](const Blackboard::Row& numbers) {
      return numbers.empty() ? val::undefined() : plain_array(numbers);
    };
    return object_of(
        {{"labels", label_names_of(labels)},
         {"words", plain_array(words)},
         {"unit", wasm::to_js(number_unit_names[unit])},
         {"start", row(shown.start)},
         {"transitions", map_to_array(shown.transitions, plain_array<Blackboard::Row>)},
         {"emissions", map_to_array(shown.emissions, plain_array<Blackboard::Row>)},
         {"stop", row(shown.stop)}});
  }

  LabelSet labels;
  std::vector<std::string> words;
  NumberUnit unit = NumberUnit::log;
  Blackboard board;
};

val analyse_tables(const val& given, const val& sentence, const val& given_options) {
  const Fields options(given_options, "the options");
  Scheme scheme = Scheme::none;
  options.get("scheme", scheme_names, scheme);
  Normalization normalization = Normalization::global;
  options.get("normalisation", hand_normalization_names, normalization);
  const HandTables tables(given, scheme);
  const ScoreOptions scoring = score_options_of(options, tables.labels);

  Lattice lattice;
  tables.board.fill(tables.indices_of(sentence), lattice);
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
  Path gold;
  for (const auto& name : read_as<std::vector<std::string>>(gold_names, "gold")) {
    gold.push_back(label_of(tables.labels, name, "the gold label"));
  }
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
