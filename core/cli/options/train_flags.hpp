#pragma once

#include <CLI/CLI.hpp>
#include <trellis/train/options.hpp>

#include <string>
#include <vector>

namespace trellis::cli {

/// The library's training options on the command line, with the files that some of them name.
class TrainFlags {
 public:
  /// `*this` must outlive `command`.
  void add_to(CLI::App& command);
  /// Reads the files.
  TrainOptions options() const;
  /// The files that no output may replace: all but the model to start from.
  std::vector<std::string> input_paths() const;

 private:
  bool names_template_file() const;

  TrainOptions options_;
  std::string features_;
  std::vector<std::string> word_lists_;
  std::string clusters_;
  std::string tag_dictionary_;
  std::string vectors_;
  std::string pieces_;
  std::string init_;
};

}  // namespace trellis::cli
