// Folds arrays. Each work-group folds a contiguous tile into `partials`, which the host then
// merges. Work-items meet in local memory, so no device needs shuffles.
#pragma once

#include <cstdint>

#include "../engine/totals/folds.hpp"
#include "chunk.hpp"

namespace safe_numbers::builtin {

// One work-item's share of its group's tile, counted in chunks. Neighbours take neighbouring ones.
struct share {
  std::uint64_t begin;
  std::uint64_t end;
  std::uint64_t stride;
  std::uint64_t local_id;

  share(sycl::nd_item<1> item, std::uint64_t chunks)
      : stride(item.get_local_range(0)), local_id(item.get_local_id(0)) {
    const std::uint64_t items = item.get_global_range(0);
    const std::uint64_t tile = (chunks + items - 1) / items * stride;
    begin = std::min(item.get_group(0) * tile, chunks);
    end = std::min(begin + tile, chunks);
  }
};

template <class Fold, class... T>
struct reduction {
  using state = counted_fold<Fold>;
  static constexpr unsigned length = chunk_length<T...>;
  static constexpr std::size_t words = sizeof(state) / 8;

  void operator()(sycl::nd_item<1> item, std::uint64_t count, in<T>... arrays,
                  in<std::uint8_t> validity, bool masked, out<std::uint64_t> partials,
                  local<std::uint64_t> shared) const {
    const std::size_t local_id = item.get_local_id(0);
    const std::size_t group_size = item.get_local_range(0);
    if (((arrays.size() < count) || ...) || shared.size() < group_size * words ||
        partials.size() != item.get_group_range(0) * words) {
      return report_bad_launch();
    }

    state own;
    fold_share(own, {item, (count + length - 1) / length}, {validity, masked, count},
               arrays.data()...);

    auto* const states = reinterpret_cast<state*>(shared.data());
    states[local_id] = own;
    for (std::size_t half = group_size / 2; half != 0; half /= 2) {
      sycl::group_barrier(item.get_group());
      if (local_id < half) states[local_id].merge(states[local_id + half]);
    }
    if (local_id == 0) reinterpret_cast<state*>(partials.data())[item.get_group(0)] = states[0];
  }

 private:
  SAFE_NUMBERS_INLINE static void add_chunk(Fold& fold, chunk<T, length>... operands) {
    if constexpr (length > 1 && requires { requires sizeof(Fold::term(T{}...)) <= 2; }) {
      // A GPU adds 64 bits in two steps, and a chunk of such narrow terms cannot outgrow 32.
      std::int32_t subtotal = 0;
#pragma unroll
      for (unsigned k = 0; k < length; ++k) subtotal += Fold::term(operands[k]...);
      fold.words[0] += subtotal;
    } else {
#pragma unroll
      for (unsigned k = 0; k < length; ++k) fold.add(operands[k]...);
    }
  }

  SAFE_NUMBERS_INLINE static void add_valid(state& own, bitmap validity, std::uint64_t first,
                                            chunk<T, length>... operands) {
#pragma unroll
    for (unsigned k = 0; k < length; ++k) {
      if (validity.holds(first + k)) {
        own.fold.add(operands[k]...);
      } else if (first + k < validity.count) {
        ++own.nulls;
      }
    }
  }

  SAFE_NUMBERS_INLINE static void fold_share(state& own, share mine, bitmap validity,
                                             const T*... arrays) {
    // Rows that are whole and have no nulls need no test. All work-items run as many of them.
    const std::uint64_t whole = validity.present ? 0 : std::min(mine.end, validity.count / length);
    std::uint64_t row = mine.begin;
    auto next_row = [&, taken = 0U]() mutable {
      row += mine.stride;
      if ((raw_float<T> && ...) && ++taken % 32 == 0) own.fold.carry();
    };
#ifndef __NVPTX__
    // A CPU core prefetches further ahead along four streams than along one.
    constexpr unsigned streams = 4 / sizeof...(T);
    const std::uint64_t part =
        whole > row ? (whole - row) / (streams * mine.stride) * mine.stride : 0;
    for (; row < mine.begin + part; next_row()) {
#pragma unroll
      for (unsigned s = 0; s < streams; ++s) {
        add_chunk(own.fold, load<length>(arrays, row + s * part + mine.local_id)...);
      }
    }
    row = mine.begin + streams * part;
#else
#pragma unroll 4
    for (; row + mine.stride <= whole; next_row()) {
      add_chunk(own.fold, load<length>(arrays, row + mine.local_id)...);
    }
#endif
    for (; row < mine.end; next_row()) {
      const std::uint64_t at = row + mine.local_id;
      if (at < mine.end) add_valid(own, validity, at * length, load<length>(arrays, at)...);
    }
    own.fold.carry();
    if constexpr (requires { own.fold.spoiled(); }) {
      const bool spoiled = own.fold.spoiled();
      if (may_report(spoiled, {mine.begin * length})) find_bad(spoiled, mine, validity, arrays...);
    }
  }

  static void find_bad(bool spoiled, share mine, bitmap validity, const T*... arrays) {
    std::uint64_t i = (mine.begin + mine.local_id) * length;
    while (spoiled && !(validity.holds(i) && Fold::rule::apply(arrays[i]...).failed)) {
      i += (i + 1) % length != 0 ? 1 : 1 + (mine.stride - 1) * length;
      // There is none if only a partial sum overflowed, or the host changed the array under us.
      spoiled = i < mine.end * length;
    }
    if (spoiled) report_operands(true, {i}, Fold::rule::explain(arrays[i]...), arrays[i]...);
  }
};

}  // namespace safe_numbers::builtin

#define SAFE_SYCL_REDUCTION_KERNELS(type)                                           \
  using sum_##type = reduction<sum<raw::type>, raw::type>;                          \
  using dot_##type = reduction<dot<raw::type>, raw::type, raw::type>;               \
  using extremes_##type = reduction<extremes<raw::type>, raw::type>;                \
  SAFE_NUMBERS_KERNEL(sum_##type, count, a, validity, masked, partials, shared);    \
  SAFE_NUMBERS_KERNEL(dot_##type, count, a, b, validity, masked, partials, shared); \
  SAFE_NUMBERS_KERNEL(extremes_##type, count, a, validity, masked, partials, shared)
