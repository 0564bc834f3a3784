#include "values.hpp"

#include <trellis/base/format.hpp>

namespace trellis::python {

void refuse_value(std::string_view rule, nb::handle found) {
  const std::string type = found.is_none() ? "None" : nb::inst_name(found).c_str();
  throw nb::type_error(fmt::format("{}, not {}", rule, type).c_str());
}

std::string_view utf8_of(nb::handle text, std::string& buffer) {
  Py_ssize_t size = 0;
  if (const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size)) {
    return {bytes, static_cast<std::size_t>(size)};
  }
  PyErr_Clear();
  const auto encoded = nb::cast<nb::bytes>(text.attr("encode")("utf-8", "surrogatepass"));
  buffer.assign(encoded.c_str(), encoded.size());
  // A surrogate comes out as ED, then A0 or more, then one more byte.
  for (auto at = buffer.find('\xed'); at != std::string::npos; at = buffer.find('\xed', at + 1)) {
    if (static_cast<unsigned char>(buffer[at + 1]) >= 0xa0) buffer.replace(at, 3, "\xef\xbf\xbd");
  }
  return buffer;
}

std::string string_of(nb::handle text, std::string_view what) {
  if (!nb::isinstance<nb::str>(text)) refuse_value(fmt::format("{} must be a str", what), text);
  std::string buffer;
  return std::string(utf8_of(text, buffer));
}

}  // namespace trellis::python
