#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "bindings.hpp"

// A trellis::Error that leaves a binding is raised as a TrellisError, and a notice is given as a
// TrellisWarning. In both, an option's --flag is respelled as its keyword.
namespace trellis::python {

/// Gives a TrellisWarning at the user's own line. Needs the GIL, and throws if the user has made
/// such warnings errors.
void warn(std::string_view message);

/// Keeps the library's notices, which may come on any thread, until Python can be told.
class Notices {
 public:
  /// The Notice to give the library. This object must outlive it.
  std::function<void(const std::string&)> listener();
  /// Warns of each notice that has come since the last call. Needs the GIL.
  void flush();
  /// The same, but to the logger "trellis_tagger", for what is no cause for a warning.
  void log();

 private:
  std::vector<std::string> take();

  std::mutex mutex_;
  std::vector<std::string> waiting_;
};

}  // namespace trellis::python
