#include "guard.hpp"

#include <trellis/base/error.hpp>

#include <map>
#include <optional>

#include "files.hpp"
#include "system.hpp"

namespace trellis::cli {
namespace {

using FileIdentity = decltype(os::FileStatus::identity);

std::optional<FileIdentity> identity_of(const std::string& path, os::Stream standard_stream) {
  using Kind = os::FileStatus::Kind;
  const os::FileStatus status = os::status_of(path, standard_stream);
  // What is written to a terminal or a socket does not come back as its input.
  if (status.kind != Kind::regular && status.kind != Kind::pipe) return std::nullopt;
  return status.identity;
}

/// The paths by which one file has been named.
struct FileUses {
  std::string as_input;
  std::string as_output;
};

void record_use(const std::string& path, os::Stream standard_stream, std::string FileUses::* use) {
  static std::map<FileIdentity, FileUses> files;
  const auto identity = identity_of(path, standard_stream);
  if (!identity) return;
  FileUses& uses = files[*identity];
  uses.*use = path;
  // Both are looked up afresh, since a file deleted in a long run hands its inode on to another.
  if (identity_of(uses.as_input, os::Stream::input) !=
      identity_of(uses.as_output, os::Stream::output))
    return;
  if (uses.as_output == "-") {
    throw Error({input_name(uses.as_input)},
                "standard output goes to this file, which is an input too; write to another");
  }
  throw Error({uses.as_output}, "this file is an input too, and would be lost; write to another");
}

}  // namespace

void guard_input(const std::string& path) {
  record_use(path, os::Stream::input, &FileUses::as_input);
}

void guard_inputs(std::span<const std::string> paths) {
  for (const std::string& path : paths) guard_input(path);
}

void guard_output(const std::string& path) {
  record_use(path, os::Stream::output, &FileUses::as_output);
}

}  // namespace trellis::cli
