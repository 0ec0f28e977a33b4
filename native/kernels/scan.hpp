// Running sums. Each work-item owns a contiguous tile, and three launches sum the tiles, sum those
// in blocks, and then run through each tile from the sum of all before it.
#pragma once

#include <cstdint>

#include "chunk.hpp"
#include "folds.hpp"

namespace safe_numbers::builtin {

// Integer sums may wrap: up to the first prefix that does not fit, the wrapped value is the exact
// one, and any failure found after that has a higher index.
template <class T>
struct running {
  T total{0};

  [[nodiscard]] T value() const { return total; }
  void merge(const running& other) { add(other.total); }
  SAFE_NUMBERS_INLINE bool add(T x) {
    const auto next = rules::add::apply(total, x);
    total = next.value;
    return next.failed;
  }
  static failure explain(T before, T x) { return rules::add::explain(before, x); }
};

template <raw_float T>
struct running<T> : float_sum<T> {
  SAFE_NUMBERS_INLINE bool add(T x) {
    float_sum<T>::add(x);
    this->carry();
    return !is_finite(this->value());
  }
  // What rounding lost earlier can tip the sum over although before + x is finite.
  static failure explain(T before, T x) {
    return is_finite(x) ? out_of_range<T, rules::add::name>(is_negative(before + x))
                        : rules::add::explain(before, x);
  }
};

enum class scan_stage : std::uint8_t { tiles, blocks, prefixes };

template <class T>
struct scan {
  using state = running<T>;
  static constexpr std::size_t block = 256;

  void operator()(sycl::nd_item<1> item, std::uint64_t count, in<T> values,
                  in<std::uint8_t> validity, out<T> result, inout<std::uint64_t> scratch,
                  std::uint8_t stage) const {
    const std::size_t tile = item.get_global_id(0);
    const std::size_t tiles = item.get_global_range(0);
    const std::size_t blocks = (tiles + block - 1) / block;
    if (values.size() < count || result.size() < count ||
        scratch.size() * 8 < (tiles + blocks) * sizeof(state)) {
      return;
    }
    auto* const tile_sums = reinterpret_cast<state*>(scratch.data());
    state* const block_sums = tile_sums + tiles;
    const std::uint64_t length = (count + tiles - 1) / tiles;
    const std::uint64_t end = std::min((tile + 1) * length, count);
    const bitmap valid{validity, count};
    const auto term = [&](std::uint64_t i) { return valid.holds(i) ? values.data()[i] : T{0}; };

    state sum;
    if (static_cast<scan_stage>(stage) == scan_stage::tiles) {
      for (std::uint64_t i = tile * length; i < end; ++i) sum.add(term(i));
      tile_sums[tile] = sum;
    } else if (static_cast<scan_stage>(stage) == scan_stage::blocks) {
      merge(sum, tile_sums, tile * block, std::min((tile + 1) * block, tiles));
      if (tile < blocks) block_sums[tile] = sum;
    } else {
      merge(sum, block_sums, 0, tile / block);
      merge(sum, tile_sums, tile / block * block, tile);
      run_through(sum, term, result.data(), tile * length, end);
    }
  }

 private:
  static void merge(state& sum, const state* sums, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) sum.merge(sums[i]);
  }

  // The whole tile is written even after a failure, so the result never shows old memory.
  template <class Term>
  static void run_through(state sum, Term term, T* result, std::uint64_t begin, std::uint64_t end) {
    std::uint64_t failed_at = end;
    T failed_before{0};
    T failed_term{0};
    T before = sum.value();
    for (std::uint64_t i = begin; i < end; ++i) {
      const T x = term(i);
      if (sum.add(x) && failed_at == end) {
        failed_at = i;
        failed_before = before;
        failed_term = x;
      }
      result[i] = before = sum.value();
    }
    if (failed_at == end) return;
    report_operands(true, {failed_at}, state::explain(failed_before, failed_term), failed_before,
                    failed_term);
  }
};

}  // namespace safe_numbers::builtin
