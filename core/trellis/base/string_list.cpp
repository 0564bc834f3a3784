#include <trellis/base/string_list.hpp>

#include <algorithm>
#include <utility>

namespace trellis {

StringList::StringList(std::initializer_list<std::string_view> items) {
  for (const std::string_view item : items) push_back(item);
}

StringList::StringList(const StringList& other) : text_(other.text()), ends_(other.ends_) {}

StringList& StringList::operator=(const StringList& other) {
  if (this == &other) return *this;
  text_ = other.text();
  ends_ = other.ends_;
  return *this;
}

StringList::StringList(std::string_view text, std::vector<std::size_t> ends)
    : text_(text), ends_(std::move(ends)) {}

void StringList::push_back(std::string_view item) {
  const std::size_t begin = bytes();
  const std::size_t end = begin + item.size();
  if (end + quick_copy_bytes <= text_.size()) {
    std::copy_n(item.data(), item.size(), text_.data() + begin);
  } else {
    // In this order, since the item may be one of the list's own.
    text_.resize(begin);
    text_.append(item);
    text_.resize(end + std::clamp<std::size_t>(end, quick_copy_bytes, 1024));
  }
  ends_.push_back(end);
}

}  // namespace trellis
