// Finds the characters that matter in CSV, 64 bytes at a time. A mark is a quote or a line end.
// Separators are far more common, and need no decision, so they are only listed.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "../system/vectors.hpp"

namespace safe_sycl::host::csv {

// A bit for each of 64 bytes, but for `high`, which only says whether any of them is not ASCII.
struct Window {
  static constexpr std::uint32_t width = 64;

  std::uint64_t separators = 0;
  std::uint64_t marks = 0;
  std::uint64_t high = 0;
};

using Bytes16 = std::uint8_t __attribute__((vector_size(16)));

// The top bit of each byte.
inline std::uint64_t top_bits(Bytes16 bytes) {
  const auto gathered = [](std::uint64_t half) {
    return ((half & 0x8080808080808080U) * 0x0002040810204081U) >> 56;
  };
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(bytes);
  return gathered(low) | gathered(high) << 8;
}

#ifdef __x86_64__
[[gnu::target("avx2")]] inline Window window_by_avx2(const std::uint8_t* bytes,
                                                     std::uint8_t separator) {
  using Bytes32 = std::uint8_t __attribute__((vector_size(32)));
  Window window;
  for (std::uint32_t i = 0; i < Window::width; i += sizeof(Bytes32)) {
    Bytes32 some;
    std::memcpy(&some, bytes + i, sizeof some);
    const auto separators = reinterpret_cast<__m256i>(some == separator);
    const auto marks = reinterpret_cast<__m256i>((some == '"') | (some == '\n') | (some == '\r'));
    window.separators |= std::uint64_t{static_cast<unsigned>(_mm256_movemask_epi8(separators))}
                         << i;
    window.marks |= std::uint64_t{static_cast<unsigned>(_mm256_movemask_epi8(marks))} << i;
    window.high |= static_cast<unsigned>(_mm256_movemask_epi8(reinterpret_cast<__m256i>(some)));
  }
  return window;
}
#endif

[[gnu::always_inline]] inline Window window_at(const std::uint8_t* bytes, std::uint8_t separator) {
#ifdef __x86_64__
  if (vectors_in_use != Vectors::baseline) return window_by_avx2(bytes, separator);
#endif
  Window window;
  Bytes16 all{};
  for (std::uint32_t i = 0; i < Window::width; i += sizeof(Bytes16)) {
    Bytes16 some;
    std::memcpy(&some, bytes + i, sizeof some);
    const auto marks = (some == '"') | (some == '\n') | (some == '\r');
    window.separators |= top_bits(std::bit_cast<Bytes16>(some == separator)) << i;
    window.marks |= top_bits(std::bit_cast<Bytes16>(marks)) << i;
    all |= some;
  }
  window.high = top_bits(all);
  return window;
}

// Where each field of a record starts. Those for which there is no room are only counted.
class Starts {
 public:
  // A window's starts are written with no check of each, and so need so many places more than the
  // fields that count.
  static constexpr std::size_t spare = Window::width + 2;

  explicit Starts(std::span<std::uint32_t> places)
      : places_(places.data()), most_(places.size() - spare + 1) {}

  void restart(std::uint32_t first) {
    count_ = 0;
    add(first);
  }
  void add(std::uint32_t start) { places_[std::min(count_++, most_)] = start; }

  // Adds the start after each separator. Taking two at a time saves mispredicted branches.
  [[gnu::always_inline]] void add_after(std::uint64_t separators, std::uint32_t base) {
    std::uint32_t* place = places_ + std::min(count_, most_);
    count_ += static_cast<std::size_t>(std::popcount(separators));
    do {
      for (int i = 0; i < 2; ++i, separators &= separators - 1) {
        *place++ = base + 1 + static_cast<std::uint32_t>(std::countr_zero(separators));
      }
    } while (separators != 0);
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  std::uint32_t operator[](std::size_t i) const { return places_[i]; }

 private:
  std::uint32_t* places_;
  std::size_t most_;
  std::size_t count_ = 0;
};

// Clang inlines only the first level of calls into a `vectorised` loop, so the deeper ones say so.
class Marks {
 public:
  [[gnu::always_inline]] Marks(std::span<const std::uint8_t> bytes, std::uint8_t separator,
                               std::uint32_t from)
      : bytes_(bytes.data()),
        size_(static_cast<std::uint32_t>(bytes.size())),
        separator_(separator) {
    seek(from);
  }

  [[gnu::always_inline]] void seek(std::uint32_t to) {
    base_ = to;
    if (size_ - to >= Window::width) [[likely]] {
      window_ = window_at(bytes_ + to, separator_);
    } else {
      std::array<std::uint8_t, Window::width> padded{};
      std::copy(bytes_ + to, bytes_ + size_, padded.begin());
      // The end is a mark too.
      padded[size_ - to] = '\n';
      window_ = window_at(padded.data(), separator_);
    }
    high_ |= window_.high;
  }

  // Gives the next mark, or else the end of the bytes. `starts` gets the separators before it.
  [[gnu::always_inline]] std::uint32_t next(Starts* starts = nullptr) {
    while (window_.marks == 0) {
      if (starts != nullptr) starts->add_after(window_.separators, base_);
      seek(std::min(base_ + Window::width, size_));
    }
    const std::uint64_t before = (window_.marks - 1) & ~window_.marks;
    if (starts != nullptr) starts->add_after(window_.separators & before, base_);
    window_.separators &= ~before;
    const auto mark = base_ + static_cast<std::uint32_t>(std::countr_zero(window_.marks));
    window_.marks &= window_.marks - 1;
    return mark;
  }

  // Whether all the bytes that have been searched are ASCII.
  [[nodiscard]] bool is_ascii() const { return high_ == 0; }

 private:
  const std::uint8_t* bytes_;
  std::uint32_t size_;
  std::uint8_t separator_;
  std::uint32_t base_ = 0;
  Window window_;
  std::uint64_t high_ = 0;
};

}  // namespace safe_sycl::host::csv
