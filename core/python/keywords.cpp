#include "keywords.hpp"

#include <trellis/base/format.hpp>

#include <algorithm>
#include <string>

#include "values.hpp"

namespace trellis::python {
namespace {

/// Its key in JavaScript, in snake case: "min_count", "word_lists".
std::string keyword_of(const Option& option) {
  std::string keyword;
  for (const char letter : option.key.empty() ? option.name : option.key) {
    const bool is_capital = letter >= 'A' && letter <= 'Z';
    if (is_capital || letter == '-') keyword += '_';
    if (letter != '-') keyword += is_capital ? static_cast<char>(letter | 0x20) : letter;
  }
  return keyword;
}

/// NumPy's are no bools, but are as good.
bool is_truth_value(nb::handle value) {
  if (PyBool_Check(value.ptr())) return true;
  if (!nb::hasattr(value, "dtype") || nb::hasattr(value, "__len__")) return false;
  return string_of(value.attr("dtype").attr("kind"), "a dtype's kind") == "b";
}

bool is_whole_number(nb::handle value) {
  return PyIndex_Check(value.ptr()) != 0 && !is_truth_value(value);
}

std::string digits_of(nb::handle value) { return nb::str(nb::int_(value)).c_str(); }

/// The value as the command line would have it, once its type has been checked.
std::string option_text(const Option& option, nb::handle value, const std::string& what) {
  switch (option.type) {
    case Option::Type::flag:
      if (!is_truth_value(value)) refuse_value(what + " must be True or False", value);
      return PyObject_IsTrue(value.ptr()) == 1 ? "true" : "false";
    case Option::Type::integer:
      if (!is_whole_number(value)) refuse_value(what + " must be an int", value);
      return digits_of(value);
    case Option::Type::number:
      if (!nb::hasattr(value, "__float__") || is_truth_value(value)) {
        refuse_value(what + " must be a number", value);
      }
      return nb::str(nb::float_(value)).c_str();
    default:
      if (option.argument == "COLUMN" && is_whole_number(value)) return digits_of(value);
      return string_of(value, what);
  }
}

/// Python finds and reads the files, and takes values that stand for them.
void store_files(const OptionSet& options, const Option& option, const std::string& keyword,
                 nb::handle given) {
  const nb::object read = nb::module_::import_("trellis_tagger._files").attr("option_files");
  const bool is_model = option.type == Option::Type::model;
  for (const nb::handle file : read(keyword.c_str(), given, to_list(option.choices), is_model)) {
    const auto content = nb::cast<nb::bytes>(file.attr("content"));
    options.set(option.name, {.text = {content.c_str(), content.size()},
                              .file = string_of(file.attr("name"), "a file's name"),
                              .key = string_of(file.attr("key"), "each key of " + keyword)});
  }
}

void store_keyword(const OptionSet& options, const Option& option, nb::handle given) {
  const std::string keyword = keyword_of(option);
  if (option.type == Option::Type::file || option.type == Option::Type::model) {
    return store_files(options, option, keyword, given);
  }
  const std::string what = fmt::format("`{}`", keyword);
  if (option.count == Option::Count::pairs) {
    if (!nb::hasattr(given, "items")) refuse_value(what + " must be a dict", given);
    for (const nb::handle pair : given.attr("items")()) {
      const nb::object key = pair[0];
      options.set(option.name, {.text = option_text(option, pair[1], "each value of " + what),
                                .key = is_whole_number(key) ? digits_of(key)
                                                            : string_of(key, "a key of " + what)});
    }
  } else if (option.count == Option::Count::list && !nb::isinstance<nb::str>(given) &&
             nb::hasattr(given, "__iter__")) {
    for (const nb::handle item : given) {
      options.set(option.name, {.text = option_text(option, item, "each of " + what)});
    }
  } else {
    options.set(option.name, {.text = option_text(option, given, what)});
  }
}

[[noreturn]] void refuse_keyword(nb::handle keyword, const OptionSet& options) {
  nb::list known;
  for (const Option& option : options.all()) known.append(to_str(keyword_of(option)));
  const nb::object error =
      nb::module_::import_("trellis_tagger._errors").attr("unknown_keyword")(keyword, known);
  PyErr_SetObject(PyExc_TypeError, error.ptr());
  throw nb::python_error();
}

}  // namespace

void fill_options(const nb::dict& keywords, const OptionSet& options) {
  // They are stored in the order of their declaration, so that a call's order changes nothing.
  std::size_t used = 0;
  for (const Option& option : options.all()) {
    if (used == keywords.size()) return;
    const nb::object given =
        nb::borrow(PyDict_GetItemString(keywords.ptr(), keyword_of(option).c_str()));
    if (!given.is_valid()) continue;
    ++used;
    if (!given.is_none()) store_keyword(options, option, given);
  }
  if (used == keywords.size()) return;
  for (const auto [keyword, value] : keywords) {
    const std::string name = nb::str(keyword).c_str();
    if (std::ranges::count(options.all(), name, keyword_of) == 0) refuse_keyword(keyword, options);
  }
}

}  // namespace trellis::python
