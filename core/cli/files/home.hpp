#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace trellis::cli {

/// A file that comes with Trellis, such as "models/en-ner.trellis": under TRELLIS_HOME, or where
/// the program was installed, or in the clone that it was built from.
std::optional<std::filesystem::path> find_shipped(const std::filesystem::path& name);

/// `model` itself if there is such a file, and else the shipped model of that name, if any.
std::string model_path(const std::string& model);

}  // namespace trellis::cli
