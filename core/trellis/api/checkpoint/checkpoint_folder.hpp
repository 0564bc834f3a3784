#pragma once

#include <functional>
#include <optional>
#include <string>

namespace trellis {

/// A Hugging Face folder. Its files need not be trusted, and are read only once they are needed.
struct CheckpointFolder {
  std::string path;  ///< The model's card gets only the last name in it.
  /// The contents of the file of that name, if there is one.
  std::function<std::optional<std::string>(const std::string& name)> read;
};

}  // namespace trellis
