// A hot loop is compiled once for each set of vector instructions, and the widest that the
// processor has is picked at run time. Only the loop is built for the wider sets, rather than a
// whole file, so that the linker can never give their instructions to code that all processors run.
#pragma once

#include <cstdint>

#include "../../platform/processor.hpp"

namespace safe_sycl::host {

enum class Vectors : std::uint8_t { baseline, avx2, avx512 };

// Set once, before any job runs.
inline Vectors vectors_in_use = Vectors::baseline;

template <auto Loop>
struct Versions;

template <class R, class... A, R (*Loop)(A...)>
struct Versions<Loop> {
#ifdef __x86_64__
  [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] static R avx2(A... a) {
    return Loop(a...);
  }
  [[gnu::flatten, gnu::target("avx512f,avx512dq,avx512bw,avx512vl,avx512cd,fma,bmi,bmi2,popcnt")]]
  static R avx512(A... a) {
    return Loop(a...);
  }
#endif
  [[gnu::flatten, gnu::noinline]] static R baseline(A... a) { return Loop(a...); }

  static R call(A... a) {
#ifdef __x86_64__
    if (vectors_in_use == Vectors::avx512) return avx512(a...);
    if (vectors_in_use == Vectors::avx2) return avx2(a...);
#endif
    return baseline(a...);
  }
};

// vectorised<loop>(arguments...) calls the best version of `loop`.
template <auto Loop>
inline constexpr auto vectorised = &Versions<Loop>::call;

inline Vectors widest_vectors() {
  const auto [avx2, avx512] = platform::usable_instructions();
  if (avx512) return Vectors::avx512;
  return avx2 ? Vectors::avx2 : Vectors::baseline;
}

}  // namespace safe_sycl::host
