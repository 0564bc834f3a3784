#pragma once

#include <cstdint>
#include <string_view>

namespace trellis {

/// The vector instructions that kernels can use, from worst to best. `baseline` is what every
/// processor of the kind has: SSE2, NEON or WASM SIMD. The last is ARM64's, and the others are
/// those of x86-64.
enum class InstructionSet : std::uint8_t {
  baseline,
  avx2,
  avx_vnni,
  avx512,
  avx512_vnni,
  neon_dot
};

/// The best that this processor has, up to any that the environment variable TRELLIS_SIMD names.
InstructionSet find_instruction_set();

/// The same, found once. It never changes, since weights are laid out to suit it.
inline InstructionSet instruction_set() {
  static const InstructionSet chosen = find_instruction_set();
  return chosen;
}

/// Its name, such as "avx2".
std::string_view instruction_set_name();

}  // namespace trellis
