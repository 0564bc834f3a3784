#pragma once

#include <functional>

namespace trellis {

/// Lets a host, such as Python, stop long work that has no step() of its own. While one of these
/// lives, allow_interruption() on the same thread calls `check`, which stops the work by throwing.
class Interruption {
 public:
  explicit Interruption(std::function<void()> check);
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

 private:
  friend void allow_interruption();

  std::function<void()> check_;
  const Interruption* outer_;
};

/// For a long loop to call in each round, at a point where it is safe to throw.
void allow_interruption();

}  // namespace trellis
