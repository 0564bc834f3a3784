#pragma once

#include <trellis/labels/labels.hpp>
#include <trellis/train/blackboard.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "../values.hpp"

namespace trellis::wasm {

enum class NumberUnit : std::uint8_t { log, probability };

template <typename Table>
val rows_to_js(const Table& table) {
  return map_to_array(table, plain_array<typename Table::value_type>);
}

/// A `Tables`, in logarithms.
struct HandTables {
  explicit HandTables(const val& given, Scheme scheme = Scheme::none);

  std::vector<int> indices_of(const val& sentence) const;
  Path path_of(const std::vector<std::string>& gold) const;
  /// In the unit that they came in.
  val to_js() const;

  LabelSet labels;
  std::vector<std::string> words;
  std::map<std::string, int> word_indices;
  NumberUnit unit = NumberUnit::log;
  Blackboard board;
};

}  // namespace trellis::wasm
