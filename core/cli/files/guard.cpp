#include "guard.hpp"

#include <sys/stat.h>
#include <unistd.h>
#include <trellis/base/error.hpp>

#include <map>
#include <optional>
#include <utility>

#include "files.hpp"

namespace trellis::cli {
namespace {

using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const std::string& path, int standard_stream) {
  struct stat status{};
  const int result = path == "-" ? fstat(standard_stream, &status) : stat(path.c_str(), &status);
  // What is written to a terminal or a socket does not come back as its input.
  if (result != 0 || !(S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode))) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

/// The paths by which one file has been named.
struct FileUses {
  std::string as_input;
  std::string as_output;
};

void record_use(const std::string& path, int standard_stream, std::string FileUses::* use) {
  static std::map<FileIdentity, FileUses> files;
  const auto identity = identity_of(path, standard_stream);
  if (!identity) return;
  FileUses& uses = files[*identity];
  uses.*use = path;
  // Both are looked up afresh, since a file deleted in a long run hands its inode on to another.
  if (identity_of(uses.as_input, STDIN_FILENO) != identity_of(uses.as_output, STDOUT_FILENO))
    return;
  if (uses.as_output == "-") {
    throw Error({input_name(uses.as_input)},
                "standard output goes to this file, which is an input too; write to another");
  }
  throw Error({uses.as_output}, "this file is an input too, and would be lost; write to another");
}

}  // namespace

void guard_input(const std::string& path) { record_use(path, STDIN_FILENO, &FileUses::as_input); }

void guard_inputs(std::span<const std::string> paths) {
  for (const std::string& path : paths) guard_input(path);
}

void guard_output(const std::string& path) {
  record_use(path, STDOUT_FILENO, &FileUses::as_output);
}

}  // namespace trellis::cli
