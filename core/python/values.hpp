#pragma once

#include <string>
#include <string_view>

#include "bindings.hpp"

// Strings, to and from Python. All of this needs the GIL.
namespace trellis::python {

/// Bytes that are not UTF-8, as a file's name may have, are replaced.
inline nb::object to_str(std::string_view text) {
  PyObject* made =
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

inline nb::bytes to_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

/// A list of `count` items, of which item(index) makes each.
template <typename Item>
nb::object list_of(std::size_t count, const Item& item) {
  nb::object list = nb::steal(PyList_New(static_cast<Py_ssize_t>(count)));
  if (!list.is_valid()) throw nb::python_error();
  for (std::size_t index = 0; index < count; ++index) {
    PyList_SetItem(list.ptr(), static_cast<Py_ssize_t>(index), item(index).release().ptr());
  }
  return list;
}

/// `strings` is a StringList, or a vector of them.
template <typename Strings>
nb::object to_list(const Strings& strings) {
  return list_of(strings.size(), [&](std::size_t index) { return to_str(strings[index]); });
}

/// Raises the TypeError "RULE, not TYPE".
[[noreturn]] void refuse_value(std::string_view rule, nb::handle found);

/// The UTF-8 of a str, which lasts as long as both arguments do. A lone surrogate, which UTF-8
/// cannot hold, becomes U+FFFD in `buffer`, so that every character keeps its offset.
std::string_view utf8_of(nb::handle text, std::string& buffer);

/// A copy of that. If `text` is no str, this raises "WHAT must be a str".
std::string string_of(nb::handle text, std::string_view what);

}  // namespace trellis::python
