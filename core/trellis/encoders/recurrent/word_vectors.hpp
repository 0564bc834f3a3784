#pragma once

#include <trellis/base/block.hpp>
#include <trellis/base/string_list.hpp>

#include <cstddef>
#include <string_view>
#include <vector>

// What a network may know of words before it is trained.
namespace trellis {

struct WordVectors {
  /// GloVe's or word2vec's text format: on each line a word and then its numbers, after perhaps a
  /// line of two counts. `file` is for messages.
  static WordVectors parse(std::string_view text, std::string_view file);

  StringList words;
  std::size_t size = 0;
  std::vector<float> values;  ///< [words][size]
};

/// The directions of the rows of `table`, on their `count` principal components, each of which then
/// has a variance of 1. `count` is at most the table's columns.
Block principal_components(const Block& table, std::size_t count);

}  // namespace trellis
