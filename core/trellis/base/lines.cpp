#include <trellis/base/lines.hpp>

#include <utf8.h>

namespace trellis {

std::string_view trim_blanks(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

std::string_view take_field(std::string_view& line) {
  const std::string_view field = line.substr(0, line.find_first_of(" \t"));
  line = trim_blanks(line.substr(field.size()));
  return field;
}

void for_each_text_line(std::string_view text, std::string_view file,
                        const std::function<void(std::string_view line, Location where)>& visit) {
  if (utf8::starts_with_bom(text)) text.remove_prefix(3);
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    throw Error({file}, "the file is empty");
  }
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    if (!utf8::is_valid(line)) {
      throw Error({file, number}, "this line is not UTF-8; save the file as UTF-8");
    }
    if (!trim_blanks(line).empty()) visit(trim_blanks(line), {file, number});
  }
}

}  // namespace trellis
