#pragma once

#include <trellis/base/error.hpp>
#include <trellis/base/limits.hpp>

#include <nanobind/nanobind.h>

#include <cmath>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace trellis::python {

/// Reads a token's features as Python programs write them for CRFsuite:
///
///     {"word": "Paris"}            word:Paris, with the value 1
///     {"length": 5, "title": True} length, with the value 5, and title, with 1
///     {"suffix": ["is", "ris"]}    suffix:is and suffix:ris; also a set or a tuple
///     {"left": {"word": "in"}}     left:word:in
///     ["bias", "word=Paris"]       those two names, each with the value 1
///
/// Names are built in one buffer, so a reader that is used again allocates nothing. It needs the
/// GIL.
class FeatureDictReader {
 public:
  /// Calls visit(std::string_view name, float value) for each feature, even one whose value is 0.
  /// The name is valid during the call. Throws a TypeError or a ValueError that names the feature,
  /// as a nanobind::builtin_exception, to which the caller can add the token's place.
  template <typename Visit>
  void read(nanobind::handle token, const Visit& visit) {
    if (!PyDict_Check(token.ptr()) && (text_of(token) || !nanobind::hasattr(token, "__iter__"))) {
      refuse_type("a token's features must be a dict or a list of strings", token);
    }
    read_group(token, 0, 0, visit);
  }

 private:
  // The names in `group` go after the first `prefix` bytes of the buffer.
  template <typename Visit>
  void read_group(nanobind::handle group, std::size_t prefix, int depth, const Visit& visit) {
    if (depth > limits::json_depth) {
      throw nanobind::value_error("features are nested too deeply; does a dict contain itself?");
    }
    if (PyDict_Check(group.ptr())) {
      PyObject* key = nullptr;
      PyObject* value = nullptr;
      for (Py_ssize_t position = 0; PyDict_Next(group.ptr(), &position, &key, &value) != 0;) {
        read_value(value, write(prefix, name_of(key, prefix)), depth, visit);
      }
    } else if (!PyList_Check(group.ptr()) && nanobind::hasattr(group, "keys")) {
      for (const nanobind::handle key : group.attr("keys")()) {
        const nanobind::object value = group[key];
        read_value(value, write(prefix, name_of(key, prefix)), depth, visit);
      }
    } else {
      for (const nanobind::handle name : group) {
        visit(written(write(prefix, name_of(name, prefix))), 1.0F);
      }
    }
  }

  // The buffer holds the value's key, up to `end`.
  template <typename Visit>
  void read_value(nanobind::handle value, std::size_t end, int depth, const Visit& visit) {
    PyObject* object = value.ptr();
    if (object == Py_True || object == Py_False) {
      return visit(written(end), object == Py_True ? 1.0F : 0.0F);
    }
    if (const auto text = text_of(value)) {
      return visit(written(write(write(end, ":"), *text)), 1.0F);
    }
    // What follows may run the user's code, which could take the value out of its dict.
    const nanobind::object held = nanobind::borrow(value);
    if (!PyFloat_CheckExact(object) && is_group(object)) {
      return read_group(held, write(end, ":"), depth + 1, visit);
    }
    visit(written(end), number_of(held, written(end)));
  }

  static bool is_group(PyObject* object) {
    return PyDict_Check(object) || PyList_Check(object) || PyTuple_Check(object) ||
           (PyNumber_Check(object) == 0 &&
            (PyAnySet_Check(object) || nanobind::hasattr(object, "keys")));
  }

  // The UTF-8 of a str, or the contents of bytes.
  static std::optional<std::string_view> text_of(nanobind::handle text) {
    Py_ssize_t size = 0;
    if (PyUnicode_CheckExact(text.ptr()) || PyUnicode_Check(text.ptr())) {
      const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
      if (bytes == nullptr) throw nanobind::python_error();
      return std::string_view(bytes, size);
    }
    if (!PyBytes_Check(text.ptr())) return std::nullopt;
    return std::string_view(PyBytes_AsString(text.ptr()), PyBytes_Size(text.ptr()));
  }

  std::string_view name_of(nanobind::handle name, std::size_t prefix) const {
    if (const auto text = text_of(name)) return *text;
    if (prefix == 0) refuse_type("a feature's name must be a string", name);
    refuse_type("the names under the feature " + quote(written(prefix - 1)) +
                    " must be strings (give each number a key of its own)",
                name);
  }

  static float number_of(nanobind::handle value, std::string_view name) {
    const double number = PyFloat_AsDouble(value.ptr());
    if (number == -1 && PyErr_Occurred() != nullptr) {
      if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) throw nanobind::python_error();
      PyErr_Clear();
      refuse_type("the feature " + quote(name) +
                      " must be a string, a number, a boolean, a list of strings or a dict",
                  value);
    }
    if (!(std::abs(number) <= limits::feature_value)) {
      const std::string message = "the feature " + quote(name) +
                                  " must be a number within 1e9 of zero, not " +
                                  nanobind::str(value).c_str();
      throw nanobind::value_error(message.c_str());
    }
    return static_cast<float>(number);
  }

  [[noreturn]] static void refuse_type(const std::string& rule, nanobind::handle found) {
    const std::string type = found.is_none() ? "None" : nanobind::inst_name(found).c_str();
    throw nanobind::type_error((rule + ", not " + type).c_str());
  }

  // Puts `text` in the buffer from `begin` on, and returns where it ends.
  std::size_t write(std::size_t begin, std::string_view text) {
    const std::size_t end = begin + text.size();
    if (end > buffer_.size()) buffer_.resize(2 * end);
    std::memcpy(buffer_.data() + begin, text.data(), text.size());
    return end;
  }
  std::string_view written(std::size_t end) const { return {buffer_.data(), end}; }

  std::string buffer_;
};

}  // namespace trellis::python
