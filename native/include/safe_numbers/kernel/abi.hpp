// What a pack's library and the runtime that loads it agree on. Packs that users have built depend
// on every detail here: a change is a new pack format.
#pragma once

#include <cstddef>
#include <cstdint>

namespace safe_numbers::abi {

// A kernel's one argument is an array of 64-bit words. The header holds the three extents of the
// range and the cache preference. Then each array takes an address (for local memory, an offset)
// and a length, and each scalar takes its bytes, rounded up to whole words.
inline constexpr std::size_t header_words = 4;
inline constexpr std::size_t cache_word = 3;

enum class cache_preference : std::uint8_t { large_slm, large_data, none };

struct launch_request {
  const std::uint64_t* words;
  std::uint64_t global[3];  // dimension 0 first; unused dimensions are 1
  std::uint64_t group[3];
  std::uint64_t local_bytes;
};

// `queue` is an in-order sycl::queue. The functions only enqueue, and may throw sycl::exception.
struct kernel_entry {
  void (*launch)(void* queue, const launch_request& request);
  // False, and nothing is read, if no kernel of that source file can fail.
  bool (*read_record)(void* queue, void* record, std::size_t bytes);
  void (*write_record)(void* queue, const void* record, std::size_t bytes);
};

inline constexpr const char* find_kernel_symbol = "safe_numbers_find_kernel";
using find_kernel_function = const kernel_entry* (*)(const char* name);

// Work-items for a kernel's library for the host to run. Their ids differ only in the last
// dimension, in which they go from `first` up to `end`. A single task is the one item 0.
struct host_piece {
  void* record;  // an error_record, which all the threads of a launch share
  const std::uint64_t* words;
  std::uint64_t row;  // their linear id in the other dimensions
  std::uint64_t first;
  std::uint64_t end;
  bool covered;               // no array is shorter than `end`
  std::uint8_t vector_bytes;  // it may use AVX2 from 32, and AVX-512 from 64
};

inline constexpr const char* host_symbol = "safe_numbers_run";
using host_function = void (*)(const host_piece& piece);

}  // namespace safe_numbers::abi
