#pragma once

#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// Copying this many bytes takes an instruction or two, and no branch on a word's length.
inline constexpr std::size_t quick_copy_bytes = 32;

/// Strings stored end to end. clear() keeps the memory, so a reused list allocates nothing.
class StringList {
 public:
  StringList() = default;
  StringList(std::initializer_list<std::string_view> items);
  /// A copy takes only the memory that its strings need.
  StringList(const StringList& other);
  StringList& operator=(const StringList& other);
  StringList(StringList&&) noexcept = default;
  StringList& operator=(StringList&&) noexcept = default;
  ~StringList() = default;

  /// Of `text`, cut at `ends`, which must rise to at most its size.
  StringList(std::string_view text, std::vector<std::size_t> ends);

  std::size_t size() const { return ends_.size(); }
  bool empty() const { return ends_.empty(); }
  std::size_t bytes() const { return ends_.empty() ? 0 : ends_.back(); }
  /// All the strings, joined.
  std::string_view text() const { return {text_.data(), bytes()}; }
  /// How many bytes may be read past the end of any string.
  std::size_t spare_bytes() const { return text_.size() - bytes(); }

  /// Valid until the list next changes.
  std::string_view operator[](std::size_t index) const {
    const std::size_t begin = index == 0 ? 0 : ends_[index - 1];
    return {text_.data() + begin, ends_[index] - begin};
  }

  void push_back(std::string_view item);
  /// The same but faster, for an item of some other text, past whose end `spare` bytes may be read.
  void push_back(std::string_view item, std::size_t spare) {
    const std::size_t begin = bytes();
    if (item.size() > quick_copy_bytes || spare < quick_copy_bytes ||
        text_.size() < begin + quick_copy_bytes) [[unlikely]] {
      return push_back(item);
    }
    std::memcpy(text_.data() + begin, item.data(), quick_copy_bytes);
    ends_.push_back(begin + item.size());
  }

  void clear() { ends_.clear(); }

  bool operator==(const StringList& other) const {
    return ends_ == other.ends_ && text() == other.text();
  }

 private:
  std::string text_;  // The strings, and then room for more.
  std::vector<std::size_t> ends_;
};

}  // namespace trellis
