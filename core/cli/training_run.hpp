#pragma once

#include <trellis/api/base_choice.hpp>

#include <string>

namespace trellis::cli {

/// What `train` and `distil` share: showing progress, stopping on Ctrl-C, and writing the model.
struct TrainingRun {
  std::string destination;
  std::string checkpoint;  ///< Empty if none is wanted.
  bool is_quiet = false;

  void say(const std::string& line) const;
  /// Steps the trainer until it has finished, or the user stops it.
  void to_end(Trainer& trainer) const;
  /// If the user stopped the run, this then ends the program.
  void write(const Model& model, bool is_unfinished) const;
};

/// Gives it en-base, if that is installed.
void supply_shipped_base(BaseChoice& choice);

}  // namespace trellis::cli
