#include "home.hpp"

#include <cstdlib>
#include <system_error>
#include <vector>

#include "system.hpp"

namespace trellis::cli {

std::optional<std::filesystem::path> find_shipped(const std::filesystem::path& name) {
  std::error_code absent;
  std::vector<std::filesystem::path> homes;
  if (const char* home = std::getenv("TRELLIS_HOME")) homes.push_back(os::path_of(home));
  if (const auto program = os::program_path()) {
    homes.push_back(program->parent_path().parent_path() / "share/trellis");
  }
#ifdef TRELLIS_SOURCE
  homes.insert(homes.end(),
               {os::path_of(TRELLIS_SOURCE), os::path_of(TRELLIS_PREFIX "/share/trellis")});
#endif
  for (const auto& home : homes) {
    if (exists(home / name, absent)) return home / name;
  }
  return std::nullopt;
}

std::string model_path(const std::string& model) {
  std::error_code absent;
  const std::filesystem::path given = os::path_of(model);
  if (given.has_parent_path() || is_regular_file(given, absent)) return model;
  const auto shipped = find_shipped(os::path_of("models/" + model + ".trellis"));
  return shipped ? shipped->string() : model;
}

}  // namespace trellis::cli
