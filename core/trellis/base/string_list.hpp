#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// Strings stored end to end. clear() keeps the memory, so a reused list allocates nothing.
class StringList {
 public:
  StringList() = default;
  StringList(std::initializer_list<std::string_view> items) {
    for (const std::string_view item : items) push_back(item);
  }

  std::size_t size() const { return ends_.size(); }
  bool empty() const { return ends_.empty(); }
  std::size_t bytes() const { return text_.size(); }

  /// Valid until the list next changes.
  std::string_view operator[](std::size_t index) const {
    const std::size_t begin = index == 0 ? 0 : ends_[index - 1];
    return {text_.data() + begin, ends_[index] - begin};
  }

  void push_back(std::string_view item) {
    text_.append(item);
    ends_.push_back(text_.size());
  }

  void clear() {
    text_.clear();
    ends_.clear();
  }

  bool operator==(const StringList&) const = default;

 private:
  std::string text_;
  std::vector<std::size_t> ends_;
};

}  // namespace trellis
