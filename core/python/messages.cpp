#include "messages.hpp"

#include <trellis/base/error.hpp>

#include <exception>
#include <utility>

#include "values.hpp"

namespace trellis::python {
namespace {

nb::module_ errors_module() { return nb::module_::import_("trellis_tagger._errors"); }

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object raised = errors_module().attr("error_of")(to_str(error.what()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

}  // namespace

void warn(std::string_view message) { errors_module().attr("warn")(to_str(message)); }

std::function<void(const std::string&)> Notices::listener() {
  return [this](const std::string& message) {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(message);
  };
}

std::vector<std::string> Notices::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(waiting_, {});
}

void Notices::flush() {
  for (const std::string& message : take()) warn(message);
}

void Notices::log() {
  for (const std::string& message : take()) errors_module().attr("log")(to_str(message));
}

void bind_messages(nb::module_& /*module*/) { nb::register_exception_translator(translate_error); }

}  // namespace trellis::python
