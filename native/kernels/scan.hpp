// Running sums, in the stages of scan_stage. Each work-item owns a contiguous tile.
#pragma once

#include <cstdint>

#include "../engine/folds.hpp"
#include "chunk.hpp"

namespace safe_numbers::builtin {

template <class T>
struct scan {
  using state = running<T>;
  static constexpr std::size_t block = scan_block;

  void operator()(sycl::nd_item<1> item, std::uint64_t count, in<T> values,
                  in<std::uint8_t> validity, bool masked, out<T> result,
                  inout<std::uint64_t> scratch, std::uint8_t stage) const {
    const std::size_t tile = item.get_global_id(0);
    const std::size_t tiles = item.get_global_range(0);
    const std::size_t blocks = scan_blocks(tiles);
    if (values.size() < count || result.size() < count ||
        scratch.size() * 8 < (tiles + blocks) * sizeof(state)) {
      return report_bad_launch();
    }
    auto* const tile_sums = reinterpret_cast<state*>(scratch.data());
    state* const block_sums = tile_sums + tiles;
    const std::uint64_t length = (count + tiles - 1) / tiles;
    const std::uint64_t end = std::min((tile + 1) * length, count);
    const bitmap valid{validity, masked, count};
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

#define SAFE_SYCL_SCAN_KERNEL(type)      \
  using cumsum_##type = scan<raw::type>; \
  SAFE_NUMBERS_KERNEL(cumsum_##type, count, a, validity, masked, result, scratch, stage)
