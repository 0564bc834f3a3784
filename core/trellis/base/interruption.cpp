#include <trellis/base/interruption.hpp>

#include <utility>

namespace trellis {
namespace {

thread_local const Interruption* innermost_interruption = nullptr;

}  // namespace

Interruption::Interruption(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(innermost_interruption, this)) {}

Interruption::~Interruption() { innermost_interruption = outer_; }

void allow_interruption() {
  if (innermost_interruption != nullptr) innermost_interruption->check_();
}

}  // namespace trellis
