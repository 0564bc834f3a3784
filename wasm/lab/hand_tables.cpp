#include "hand_tables.hpp"

#include <trellis/base/format.hpp>

#include <algorithm>
#include <cmath>

#include "../inputs.hpp"
#include "../results.hpp"

namespace trellis::wasm {
namespace {

constexpr Names<NumberUnit, 2> number_unit_names{"unit", {"log", "probability"}};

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

}  // namespace

HandTables::HandTables(const val& given, Scheme scheme) : labels(scheme) {
  const Fields fields(given, "the tables");
  fill_options(fields, {},
               {"labels", "words", "unit", "start", "transitions", "emissions", "stop"});
  for (const auto& name : fields.required<std::vector<std::string>>("labels")) {
    if (labels.find(name) != LabelSet::missing) {
      throw Error(fmt::format("{} is listed twice", quote(name)));
    }
    labels.add(name);
  }
  words = fields.required<std::vector<std::string>>("words");
  for (int index = 0; const std::string& word : words) word_indices.emplace(word, index++);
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

std::vector<int> HandTables::indices_of(const val& sentence) const {
  std::vector<int> indices;
  for (const auto& word : read_as<std::vector<std::string>>(sentence, "the words")) {
    const auto found = word_indices.find(word);
    if (found == word_indices.end()) {
      throw Error(fmt::format("the tables have no word {}", quote(word)));
    }
    indices.push_back(found->second);
  }
  return indices;
}

Path HandTables::path_of(const std::vector<std::string>& gold) const {
  Path path;
  for (const auto& name : gold) path.push_back(find_label(labels, name, "--gold"));
  return path;
}

val HandTables::to_js() const {
  Blackboard shown = board;
  if (unit == NumberUnit::probability) {
    convert_numbers(shown, [](double s) { return std::exp(s); });
  }
  const auto row = [](const Blackboard::Row& numbers) {
    return numbers.empty() ? val::undefined() : plain_array(numbers);
  };
  return object_of({{"labels", label_names_of(labels)},
                    {"words", plain_array(words)},
                    {"unit", wasm::to_js(number_unit_names[unit])},
                    {"start", row(shown.start)},
                    {"transitions", rows_to_js(shown.transitions)},
                    {"emissions", rows_to_js(shown.emissions)},
                    {"stop", row(shown.stop)}});
}

}  // namespace trellis::wasm
