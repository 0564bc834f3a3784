#include <trellis/base/instruction_set.hpp>

#ifdef __x86_64__

#include <trellis/base/names.hpp>

#include <hwy/x86_cpuid.h>
#undef __cpuid  // On Windows, <intrin.h> has a function of that name.

#include <algorithm>
#include <array>
#include <cstdlib>

namespace trellis {
namespace {

constexpr Names<InstructionSet, 5> instruction_set_names{
    "value of TRELLIS_SIMD", {"sse2", "avx2", "avx-vnni", "avx512", "avx512-vnni"}};

// Not every compiler's __builtin_cpu_supports knows this one.
bool has_avx_vnni() {
  std::array<std::uint32_t, 4> registers{};
  hwy::x86::Cpuid(7, 1, registers.data());
  return hwy::x86::IsBitSet(registers[0], 4);
}

}  // namespace

InstructionSet find_instruction_set() {
  const char* asked = std::getenv("TRELLIS_SIMD");
  const InstructionSet best = asked == nullptr || *asked == '\0'
                                  ? InstructionSet::avx512_vnni
                                  : instruction_set_names.parse(asked);
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  const std::array has{true, avx2, avx2 && has_avx_vnni(), avx512,
                       avx512 && __builtin_cpu_supports("avx512vnni")};
  auto index = static_cast<std::size_t>(best);
  while (!has[index]) --index;
  return static_cast<InstructionSet>(index);
}

std::string_view instruction_set_name() { return instruction_set_names[instruction_set()]; }

}  // namespace trellis

#else

#include <trellis/base/system.hpp>

namespace trellis {

InstructionSet find_instruction_set() {
  return os::has_arm_dot_products() ? InstructionSet::neon_dot : InstructionSet::baseline;
}

std::string_view instruction_set_name() {
#if defined(__wasm_simd128__)
  return "wasm-simd";
#elif defined(__ARM_NEON)
  return instruction_set() == InstructionSet::neon_dot ? "neon-dot" : "neon";
#else
  return "none";
#endif
}

}  // namespace trellis

#endif
