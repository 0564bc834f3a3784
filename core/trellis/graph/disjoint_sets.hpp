#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace trellis {

/// The numbers from 0, in sets that can be joined. A set goes by its least member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int find(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  /// False if the two were in one set already.
  bool join(int first, int second) {
    first = find(first);
    second = find(second);
    parents_[std::max(first, second)] = std::min(first, second);
    return first != second;
  }

 private:
  std::vector<int> parents_;
};

}  // namespace trellis
