// Which vector instructions an x64 processor has, and its system allows. The compilers' own
// __builtin_cpu_supports needs a support library that the cross compiler lacks.
#pragma once

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace safe_sycl::platform {

struct Instructions {
  // With FMA, BMI and BMI2.
  bool avx2 = false;
  // The sets F, DQ, BW, VL and CD, as well as all that `avx2` stands for.
  bool avx512 = false;
};

inline Instructions usable_instructions() {
#ifdef __x86_64__
  const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
  unsigned unused = 0;
  unsigned basic = 0;
  unsigned extended = 0;
  __get_cpuid(1, &unused, &unused, &basic, &unused);
  __get_cpuid_count(7, 0, &unused, &extended, &unused, &unused);
  if (!has(basic, bit_OSXSAVE | bit_AVX | bit_FMA)) return {};

  // A register may be used only if the system saves it when it switches threads.
  constexpr unsigned ymm_registers = 0x06;
  constexpr unsigned zmm_registers = 0xe0;
  unsigned saved = 0;
  __asm__ volatile("xgetbv" : "=a"(saved), "=d"(unused) : "c"(0));
  if (!has(saved, ymm_registers) || !has(extended, bit_AVX2 | bit_BMI | bit_BMI2)) return {};

  constexpr unsigned sets = bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL | bit_AVX512CD;
  return {.avx2 = true, .avx512 = has(saved, zmm_registers) && has(extended, sets)};
#else
  return {};
#endif
}

}  // namespace safe_sycl::platform
