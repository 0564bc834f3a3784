#pragma once

#include <trellis/train/trainer.hpp>

#include <chrono>
#include <cstddef>

namespace trellis::cli {

/// Shows training on standard error: a line for each pass and, on a terminal, a bar below them.
class Progress {
 public:
  /// `trainer` must outlive it.
  Progress(const Trainer& trainer, bool is_quiet);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Call it after each step. It costs nothing when there is nothing new to show.
  void update();

 private:
  using Clock = std::chrono::steady_clock;

  void draw_bar();
  void erase_bar() const;
  double seconds() const { return std::chrono::duration<double>(Clock::now() - started_).count(); }

  const Trainer* trainer_;
  bool is_quiet_;
  bool has_bar_;
  std::size_t shown_passes_;
  Clock::time_point started_ = Clock::now();
  double next_draw_ = 0;
};

}  // namespace trellis::cli
