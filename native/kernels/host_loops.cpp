// The loops around one kernel's work-item, in its library for the host. The pack builder names that
// kernel in SAFE_SYCL_KERNEL, and the linker inlines its functions of kernel/host_entry.hpp. They
// are compiled apart, because icpx would inline them unoptimised and then vectorise them badly.
#include <cstdint>
#include <safe_numbers/kernel/abi.hpp>

#define SAFE_SYCL_PASTE(prefix, kernel) prefix##kernel
#define SAFE_SYCL_ITEM(prefix, kernel) SAFE_SYCL_PASTE(prefix, kernel)
#define SAFE_SYCL_ANY_ITEM SAFE_SYCL_ITEM(safe_numbers_any_, SAFE_SYCL_KERNEL)
#define SAFE_SYCL_COVERED_ITEM SAFE_SYCL_ITEM(safe_numbers_covered_, SAFE_SYCL_KERNEL)

using safe_numbers::abi::host_piece;

extern "C" {
void safe_numbers_use_record(void* record) noexcept;
void SAFE_SYCL_ANY_ITEM(const std::uint64_t* words, std::uint64_t row, std::uint64_t x) noexcept;
void SAFE_SYCL_COVERED_ITEM(const std::uint64_t* words, std::uint64_t row,
                            std::uint64_t x) noexcept;
#ifndef SAFE_SYCL_LANES
std::uint64_t safe_numbers_item_in_memory(std::uint64_t item) noexcept { return item; }
#endif
}

namespace {

void one_by_one(const std::uint64_t* __restrict words, host_piece piece) {
  if (piece.covered) {
    for (std::uint64_t x = piece.first; x < piece.end; ++x) {
      [[clang::always_inline]] SAFE_SYCL_COVERED_ITEM(words, piece.row, x);
    }
  } else {
    for (std::uint64_t x = piece.first; x < piece.end; ++x) {
      [[clang::always_inline]] SAFE_SYCL_ANY_ITEM(words, piece.row, x);
    }
  }
}

#ifdef SAFE_SYCL_LANES
template <int Lanes>
[[gnu::always_inline]] inline void in_lanes(const std::uint64_t* words, host_piece piece) {
  if (piece.covered) {
#pragma omp simd simdlen(Lanes)
    for (std::uint64_t x = piece.first; x < piece.end; ++x) {
      [[clang::always_inline]] SAFE_SYCL_COVERED_ITEM(words, piece.row, x);
    }
  } else {
#pragma omp simd simdlen(Lanes / 2)
    for (std::uint64_t x = piece.first; x < piece.end; ++x) {
      [[clang::always_inline]] SAFE_SYCL_ANY_ITEM(words, piece.row, x);
    }
  }
}

// These have the features that host/system/vectors.hpp asks of a processor.
[[gnu::target("avx2,fma,bmi,bmi2,popcnt")]] void with_avx2(const std::uint64_t* __restrict words,
                                                           host_piece piece) {
  in_lanes<16>(words, piece);
}

[[gnu::target("avx512f,avx512dq,avx512bw,avx512vl,avx512cd,fma,bmi,bmi2,popcnt"),
  clang::min_vector_width(512)]] void
with_avx512(const std::uint64_t* __restrict words, host_piece piece) {
  in_lanes<16>(words, piece);
}
#endif

}  // namespace

extern "C" [[gnu::visibility("default")]] void safe_numbers_run(const host_piece& piece) {
  safe_numbers_use_record(piece.record);
#ifdef SAFE_SYCL_LANES
  if (piece.vector_bytes >= 64) return with_avx512(piece.words, piece);
  if (piece.vector_bytes >= 32) return with_avx2(piece.words, piece);
#endif
  one_by_one(piece.words, piece);
}
