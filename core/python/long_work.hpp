#pragma once

#include <trellis/base/interruption.hpp>

#include <chrono>

#include "bindings.hpp"

// Work that takes long runs without the GIL, so that other threads go on, and in slices, so that
// Ctrl-C is answered between them.
namespace trellis::python {

/// Returns work(), which must touch no Python object, unless it takes the GIL again.
template <typename Work>
decltype(auto) without_gil(Work&& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// Raises KeyboardInterrupt if Ctrl-C has been pressed. Needs the GIL.
inline void answer_ctrl_c() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// As without_gil(), for work that has no steps. Wherever the library allows an interruption, this
/// answers Ctrl-C, up to twenty times a second.
template <typename Work>
decltype(auto) interruptibly(Work&& work) {
  using Clock = std::chrono::steady_clock;
  const Interruption interruption([last = Clock::now()]() mutable {
    if (Clock::now() - last < std::chrono::milliseconds(50)) return;
    const nb::gil_scoped_acquire held;
    answer_ctrl_c();
    last = Clock::now();
  });
  return without_gil(work);
}

/// Calls step() without the GIL, until it returns false. About twenty times a second, and at the
/// end, it takes the GIL to answer Ctrl-C and to call between(), which may show progress.
template <typename Step, typename Between>
void run_in_slices(Step&& step, Between&& between) {
  using Clock = std::chrono::steady_clock;
  for (bool has_more = true; has_more;) {
    without_gil([&] {
      const auto deadline = Clock::now() + std::chrono::milliseconds(50);
      do {
        has_more = step();
      } while (has_more && Clock::now() < deadline);
    });
    answer_ctrl_c();
    between();
  }
}

template <typename Step>
void run_in_slices(Step&& step) {
  run_in_slices(step, [] {});
}

}  // namespace trellis::python
