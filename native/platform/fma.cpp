// Compilers often leave `fma` to the C library, and not every library rounds it correctly. These
// definitions take its place inside the addon and in users' kernels, and are not exported.
#include "fused.hpp"
#include "processor.hpp"

namespace {

// Not a function's own static, whose guard would need the C++ library that a kernel lacks.
[[maybe_unused]] const bool has_instruction = safe_sycl::platform::usable_instructions().avx2;

// The instructions are spelt out, because __builtin_fma might become a call to these very
// functions.
template <class Float>
Float multiply_add(Float a, Float b, Float c) {
#if defined(__aarch64__)
  if constexpr (sizeof(Float) == 4) __asm__("fmadd %s0, %s1, %s2, %s0" : "+w"(c) : "w"(a), "w"(b));
  if constexpr (sizeof(Float) == 8) __asm__("fmadd %d0, %d1, %d2, %d0" : "+w"(c) : "w"(a), "w"(b));
  return c;
#elif defined(__x86_64__)
  if (!has_instruction) return safe_sycl::platform::fused_multiply_add(a, b, c);
  if constexpr (sizeof(Float) == 4) {
    __asm__ volatile("vfmadd231ss %2, %1, %0" : "+x"(c) : "x"(a), "x"(b));
  } else {
    __asm__ volatile("vfmadd231sd %2, %1, %0" : "+x"(c) : "x"(a), "x"(b));
  }
  return c;
#else
  return safe_sycl::platform::fused_multiply_add(a, b, c);
#endif
}

}  // namespace

extern "C" double fma(double a, double b, double c) { return multiply_add(a, b, c); }
extern "C" float fmaf(float a, float b, float c) { return multiply_add(a, b, c); }
