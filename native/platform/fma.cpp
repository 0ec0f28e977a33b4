// Compilers often leave `fma` to the C library, and not every library rounds it correctly. These
// definitions take the library's place inside the addon, and are not exported. glibc's is right.
#include "fused.hpp"
#include "processor.hpp"

#ifndef __GLIBC__

using safe_sycl::platform::fused_multiply_add;

// The instructions are spelt out, because __builtin_fma might become a call to this very function.
extern "C" double fma(double a, double b, double c) {
#if defined(__aarch64__)
  __asm__("fmadd %d0, %d1, %d2, %d0" : "+w"(c) : "w"(a), "w"(b));
  return c;
#elif defined(__x86_64__)
  static const bool has_instruction = safe_sycl::platform::usable_instructions().avx2;
  if (!has_instruction) return fused_multiply_add(a, b, c);
  __asm__ volatile("vfmadd231sd %2, %1, %0" : "+x"(c) : "x"(a), "x"(b));
  return c;
#else
  return fused_multiply_add(a, b, c);
#endif
}

// Loops use the instruction for this one wherever there is one.
extern "C" float fmaf(float a, float b, float c) { return fused_multiply_add(a, b, c); }

#endif
