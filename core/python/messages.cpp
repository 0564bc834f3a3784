#include "messages.hpp"

#include <trellis/base/error.hpp>

#include <exception>
#include <utility>

namespace trellis::python {
namespace {

/// A message may quote the user's bytes, and so need not be valid UTF-8.
nb::object message_text(std::string_view message) {
  return nb::steal(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
}

nb::module_ errors_module() { return nb::module_::import_("trellis_tagger._errors"); }

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object raised = errors_module().attr("error_of")(message_text(error.what()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

}  // namespace

void warn(std::string_view message) { errors_module().attr("warn")(message_text(message)); }

std::function<void(const std::string&)> Notices::listener() {
  return [this](const std::string& message) {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(message);
  };
}

void Notices::flush() {
  std::unique_lock lock(mutex_);
  const std::vector<std::string> messages = std::exchange(waiting_, {});
  lock.unlock();
  for (const std::string& message : messages) warn(message);
}

void bind_messages(nb::module_& /*module*/) { nb::register_exception_translator(translate_error); }

}  // namespace trellis::python
