#include <trellis/base/parse_float.hpp>

#ifdef __EMSCRIPTEN__
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <string>
#else
#include <fast_float/fast_float.h>
#endif

namespace trellis {

std::optional<float> parse_float(std::string_view text) {
#ifdef __EMSCRIPTEN__
  // fast_float would add a twentieth to the download of the page's first screen, which has the C
  // library's parser anyway. That also takes spaces, a plus sign and hexadecimal.
  const bool is_decimal =
      !text.empty() && text[0] != '+' && text.find_first_of("xX \t\n\v\f\r") == text.npos;
  if (!is_decimal) return std::nullopt;
  const std::string terminated(text);
  char* end = nullptr;
  errno = 0;
  const float value = std::strtof(terminated.c_str(), &end);
  const bool fits = errno != ERANGE || (value != 0 && std::isfinite(value));
  return fits && end == terminated.c_str() + text.size() ? std::optional(value) : std::nullopt;
#else
  float value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_whole = error == std::errc() && end == text.data() + text.size();
  return is_whole ? std::optional(value) : std::nullopt;
#endif
}

}  // namespace trellis
