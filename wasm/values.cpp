#include "values.hpp"

#include <trellis/base/format.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

namespace trellis::wasm {
namespace {

void require_type(bool holds, std::string_view what, std::string_view type) {
  if (!holds) throw Error(fmt::format("{} must be {}", what, type));
}

/// A Uint8Array over `bytes`, good until memory is next allocated.
val view_of(std::string_view bytes) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return val(emscripten::typed_memory_view(bytes.size(), data));
}

}  // namespace

void read(const val& value, std::string_view what, bool& out) {
  require_type(value.isTrue() || value.isFalse(), what, "true or false");
  out = value.isTrue();
}

void read(const val& value, std::string_view what, int& out) {
  const auto number = read_as<double>(value, what);
  require_type(number == std::trunc(number), what, "a whole number");
  require_type(std::abs(number) <= std::numeric_limits<int>::max(), what, "smaller");
  out = static_cast<int>(number);
}

void read(const val& value, std::string_view what, double& out) {
  require_type(value.isNumber(), what, "a number");
  out = value.as<double>();
  require_type(!std::isnan(out), what, "a number, not NaN");
}

void read(const val& value, std::string_view what, std::string& out) {
  require_type(value.isString(), what, "a string");
  out = value.call<std::string>("toWellFormed");
}

void read(const val& value, std::string_view what, StringList& out) {
  out.clear();
  for (const std::string& item : read_as<std::vector<std::string>>(value, what)) {
    out.push_back(item);
  }
}

void read(const val& value, std::string_view /*what*/, val& out) { out = value; }

std::size_t length_of(const val& array, std::string_view what) {
  static const val is_array = val::global("Array")["isArray"];
  static const val is_view = val::global("ArrayBuffer")["isView"];
  require_type(is_array(array).isTrue() || is_view(array).isTrue(), what, "an array");
  return read_as<int>(array["length"], what);
}

std::string read_text(const val& text) {
  static const val encoder = val::global("TextEncoder").new_();
  require_type(text.isString(), "the text", "a string");
  // Most text takes a byte for each UTF-16 unit, and none more than three.
  const auto units = text["length"].as<std::size_t>();
  std::string out;
  for (const std::size_t room : {units + units / 8 + 16, 3 * units}) {
    out.resize(room);
    const val done = encoder.call<val>("encodeInto", text, view_of(out));
    out.resize(done["written"].as<std::size_t>());
    if (done["read"].as<std::size_t>() == units) break;
  }
  return out;
}

std::string read_bytes(const val& bytes) {
  std::string out(length_of(bytes, "the bytes"), '\0');
  view_of(out).call<void>("set", bytes);
  return out;
}

Fields::Fields(val object, std::string_view what) : object_(std::move(object)) {
  if (object_.isNull()) object_ = val::undefined();
  if (object_.isUndefined()) return;
  // Unlike instanceof, this test also holds for an object from another frame.
  static const val class_of = val::global("Object")["prototype"]["toString"];
  const auto kind = class_of.call<std::string>("call", object_);
  if (kind == "[object Map]") {
    object_ = record_of(object_);
  } else {
    require_type(kind == "[object Object]" || kind == "[object Array]", what, "an object or a Map");
  }
}

val Fields::find(const char* name) const {
  if (object_.isUndefined()) return object_;
  const val value = object_[name];
  return value.isNull() ? val::undefined() : value;
}

std::vector<std::pair<std::string, val>> Fields::entries() const {
  std::vector<std::pair<std::string, val>> entries;
  if (object_.isUndefined()) return entries;
  for (const val& entry : val::global("Object").call<val>("entries", object_)) {
    entries.emplace_back(read_as<std::string>(entry[0], "a key"), entry[1]);
  }
  return entries;
}

val to_js(std::string_view text) { return val(std::string(text)); }

val byte_array(std::string_view bytes) { return view_of(bytes).call<val>("slice"); }

val object_of(std::initializer_list<Property> properties) {
  val object = val::object();
  for (const auto& [name, value] : properties) {
    if (!value.isUndefined()) object.set(name, value);
  }
  return object;
}

val record_of(const val& entries) {
  return val::global("Object").call<val>("fromEntries", entries);
}

val entry_of(std::string_view key, const val& value) {
  return plain_array(std::array{to_js(key), value});
}

val error_of(std::string_view message) { return val::global("Error").new_(to_js(message)); }

}  // namespace trellis::wasm
