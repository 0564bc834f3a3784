#pragma once

#include <span>
#include <string>

// No command replaces or feeds on its own input. The functions of files.hpp tell this guard of
// every file that they open, and it throws as soon as one file is on both sides. It knows a file by
// its device and inode, so links, redirections and a shipped model's name make no difference.
namespace trellis::cli {

/// "-" is standard input. A path with no file behind it is passed over.
void guard_input(const std::string& path);

/// For a command that writes as it reads, so that it is refused before it has written anything.
void guard_inputs(std::span<const std::string> paths);

/// "-" is standard output.
void guard_output(const std::string& path);

}  // namespace trellis::cli
