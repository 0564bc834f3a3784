#pragma once

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/names.hpp>
#include <trellis/base/string_list.hpp>

#include <cstddef>
#include <exception>
#include <initializer_list>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Carries plain values between JavaScript and C++. What comes in is checked before it is converted,
// since Embind's own checks could not say which argument or option is wrong.
namespace trellis::wasm {

using emscripten::val;

/// Each of these throws an Error that names `what` if the value is of another type. Text arrives as
/// valid UTF-8, with U+FFFD for a lone surrogate, which is as long in UTF-16.
void read(const val& value, std::string_view what, bool& out);
void read(const val& value, std::string_view what, int& out);
void read(const val& value, std::string_view what, double& out);
void read(const val& value, std::string_view what, std::string& out);
void read(const val& value, std::string_view what, StringList& out);
void read(const val& value, std::string_view what, val& out);

/// The length of an array or a typed array.
std::size_t length_of(const val& array, std::string_view what);

template <typename Item>
void read(const val& value, std::string_view what, std::vector<Item>& out) {
  out.resize(length_of(value, what));
  const std::string each = fmt::format("each of {}", what);
  for (std::size_t index = 0; index < out.size(); ++index) read(value[index], each, out[index]);
}

template <typename Value>
void read(const val& value, std::string_view what, std::optional<Value>& out) {
  read(value, what, out.emplace());
}

template <typename Value>
Value read_as(const val& value, std::string_view what) {
  Value out{};
  read(value, what, out);
  return out;
}

/// Like read(), and much faster on a long text.
std::string read_text(const val& text);
/// Copies a Uint8Array.
std::string read_bytes(const val& bytes);

/// The properties of an object of options, or the entries of a Map. It may itself be undefined.
class Fields {
 public:
  Fields(val object, std::string_view what);

  /// Sets `out` if the property is there, and says whether it is.
  template <typename Value>
  bool get(const char* name, Value& out) const {
    const val value = find(name);
    if (!value.isUndefined()) read(value, name, out);
    return !value.isUndefined();
  }

  /// The same for an enum, or an optional one, that JavaScript gives by name.
  template <typename Enum, std::size_t Count, typename Value>
  bool get(const char* name, const Names<Enum, Count>& names, Value& out) const {
    std::string given;
    if (!get(name, given)) return false;
    out = names.parse(given);
    return true;
  }

  template <typename Value>
  Value value_or(const char* name, Value fallback) const {
    get(name, fallback);
    return fallback;
  }

  template <typename Value>
  Value required(const char* name) const {
    return read_as<Value>(find(name), name);
  }

  bool is_undefined() const { return object_.isUndefined(); }
  Fields nested(const char* name) const { return {find(name), name}; }
  std::vector<std::pair<std::string, val>> entries() const;
  /// Undefined if the property is null, or is not there.
  val find(const char* name) const;

 private:
  val object_;
};

val to_js(std::string_view text);

template <typename Number>
val to_js(std::optional<Number> number) {
  return number ? val(*number) : val::null();
}

/// A typed array with a copy of `numbers`.
template <typename Number>
val typed_array(std::span<const Number> numbers) {
  const val view(emscripten::typed_memory_view(numbers.size(), numbers.data()));
  return view.call<val>("slice");
}

template <typename Number>
val typed_array(const std::vector<Number>& numbers) {
  return typed_array(std::span<const Number>(numbers));
}

/// A Uint8Array with a copy of `bytes`.
val byte_array(std::string_view bytes);

/// The array of item(0) to item(count - 1).
template <typename Count, typename Item>
val array_of(Count count, Item item) {
  val array = val::array();
  for (Count index = 0; index < count; ++index) array.set(index, item(index));
  return array;
}

/// The array of convert(item) for each of `items`.
template <typename Items, typename Convert>
val map_to_array(const Items& items, Convert convert) {
  return array_of(items.size(), [&](std::size_t index) { return convert(items[index]); });
}

/// An array of numbers or strings.
template <typename Items>
val plain_array(const Items& items) {
  return map_to_array(items, [](const auto& item) { return val(item); });
}

/// A property for object_of().
struct Property {
  template <typename Value>
  Property(const char* key, Value&& given) : name(key), value(std::forward<Value>(given)) {}
  const char* name;
  val value;
};

/// An object with those of the properties that are not undefined.
val object_of(std::initializer_list<Property> properties);

/// An object from an array of entry_of(). Any key is safe in it, even "__proto__".
val record_of(const val& entries);
val entry_of(std::string_view key, const val& value);

val error_of(std::string_view message);

/// Returns a function's failure as a JavaScript Error, for the wrapper to throw. A C++ exception
/// would arrive without its message, and would never be freed.
template <auto Function>
struct Guarded;

template <typename... Arguments, val (*Function)(Arguments...)>
struct Guarded<Function> {
  static val call(Arguments... arguments) {
    try {
      return Function(arguments...);
    } catch (const std::bad_alloc&) {
      return error_of("out of memory");
    } catch (const std::exception& error) {
      return error_of(error.what());
    }
  }
};

template <auto Function>
void expose(const char* name) {
  emscripten::function(name, &Guarded<Function>::call);
}

/// Lets JavaScript hold an object of this class, which it passes back, and at last deletes.
template <typename Class>
void expose_handle(const char* name) {
  const emscripten::class_<Class> registered(name);
}

}  // namespace trellis::wasm
