#include "home.hpp"

#include <cstdlib>
#include <system_error>
#include <vector>

#include "system.hpp"

namespace trellis::cli {

std::optional<std::filesystem::path> find_shipped(const std::filesystem::path& name) {
  std::error_code absent;
  std::vector<std::filesystem::path> homes;
  if (const char* home = std::getenv("TRELLIS_HOME")) homes.emplace_back(home);
  if (const auto program = os::program_path()) {
    homes.push_back(program->parent_path().parent_path() / "share/trellis");
  }
#ifdef TRELLIS_SOURCE
  homes.insert(homes.end(), {TRELLIS_SOURCE, TRELLIS_PREFIX "/share/trellis"});
#endif
  for (const auto& home : homes) {
    if (exists(home / name, absent)) return home / name;
  }
  return std::nullopt;
}

std::string model_path(const std::string& model) {
  std::error_code absent;
  if (std::filesystem::path(model).has_parent_path() ||
      std::filesystem::is_regular_file(model, absent)) {
    return model;
  }
  return find_shipped("models/" + model + ".trellis").value_or(model).string();
}

}  // namespace trellis::cli
