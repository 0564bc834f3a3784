#pragma once

#include <trellis/base/options.hpp>

#include <initializer_list>
#include <string_view>

#include "values.hpp"

// Fills the options that the library declares from a JavaScript object.
namespace trellis::wasm {

/// Keys are in camelCase. A list is an array, pairs are an object or a Map, a file is its text and
/// a model its bytes. Null and undefined stand for the default. Throws on a value of the wrong
/// type, and on a key that is neither an option's nor among `others`, which the caller reads
/// itself.
void fill_options(const Fields& given, const OptionSet& options,
                  std::initializer_list<std::string_view> others = {});

/// The same, for a struct that has a declare().
template <typename Options>
void read_options(const Fields& given, Options& options,
                  std::initializer_list<std::string_view> others = {}) {
  if (given.is_undefined()) return;
  OptionSet set;
  options.declare(set);
  fill_options(given, set, others);
}

}  // namespace trellis::wasm
