// Folds arrays to one value. Each work-group folds a contiguous tile into `target`; a second launch
// of one work-group then merges those, given as `partials`. The order of addition depends only on
// the launch's shape. Work-items meet in local memory, so no device needs shuffles.
#pragma once

#include <cstdint>

#include "chunk.hpp"
#include "folds.hpp"

namespace safe_numbers::builtin {

template <class Fold>
struct tally {
  std::uint64_t nulls = 0;
  Fold fold;

  SAFE_NUMBERS_INLINE void merge(const tally& other) {
    nulls += other.nulls;
    fold.merge(other.fold);
  }
};

// One work-item's share of its group's tile, counted in chunks. Neighbours take neighbouring ones.
struct share {
  std::uint64_t begin;
  std::uint64_t end;
  std::uint64_t stride;
  std::uint64_t lane;

  share(sycl::nd_item<1> item, std::uint64_t chunks)
      : stride(item.get_local_range(0)), lane(item.get_local_id(0)) {
    const std::uint64_t items = item.get_global_range(0);
    const std::uint64_t tile = (chunks + items - 1) / items * stride;
    begin = std::min(item.get_group(0) * tile, chunks);
    end = std::min(begin + tile, chunks);
  }
};

template <class Fold, class... T>
struct reduction {
  using state = tally<Fold>;
  static constexpr unsigned length = chunk_length<T...>;
  static constexpr std::size_t words = sizeof(state) / 8;

  void operator()(sycl::nd_item<1> item, std::uint64_t count, in<T>... arrays,
                  in<std::uint8_t> validity, in<std::uint64_t> partials, out<std::uint64_t> target,
                  local<std::uint64_t> shared) const {
    const std::size_t lane = item.get_local_id(0);
    const std::size_t lanes = item.get_local_range(0);
    if (((arrays.size() < count) || ...) || shared.size() < lanes * words ||
        target.size() < item.get_group_range(0) * words) {
      return;
    }

    state own;
    fold_share(own, {item, (count + length - 1) / length}, {validity, count}, arrays.data()...);
    for (std::size_t p = lane; p < partials.size() / words; p += lanes) {
      own.merge(reinterpret_cast<const state*>(partials.data())[p]);
    }

    auto* const states = reinterpret_cast<state*>(shared.data());
    states[lane] = own;
    for (std::size_t half = lanes / 2; half != 0; half /= 2) {
      sycl::group_barrier(item.get_group());
      if (lane < half) states[lane].merge(states[lane + half]);
    }
    if (lane == 0) reinterpret_cast<state*>(target.data())[item.get_group(0)] = states[0];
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
    // Rows that are whole and have no nulls need no test. All lanes run as many of them.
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
        add_chunk(own.fold, load<length>(arrays, row + s * part + mine.lane)...);
      }
    }
    row = mine.begin + streams * part;
#else
#pragma unroll 4
    for (; row + mine.stride <= whole; next_row()) {
      add_chunk(own.fold, load<length>(arrays, row + mine.lane)...);
    }
#endif
    for (; row < mine.end; next_row()) {
      const std::uint64_t at = row + mine.lane;
      if (at < mine.end) add_valid(own, validity, at * length, load<length>(arrays, at)...);
    }
    own.fold.carry();
    if constexpr (requires { own.fold.spoiled(); }) {
      const bool spoiled = own.fold.spoiled();
      if (may_report(spoiled, {mine.begin * length})) find_bad(spoiled, mine, validity, arrays...);
    }
  }

  static void find_bad(bool spoiled, share mine, bitmap validity, const T*... arrays) {
    std::uint64_t i = (mine.begin + mine.lane) * length;
    while (spoiled && !(validity.holds(i) && Fold::rule::apply(arrays[i]...).failed)) {
      i += (i + 1) % length != 0 ? 1 : 1 + (mine.stride - 1) * length;
      // The host may have changed the array under us.
      spoiled = i < mine.end * length;
    }
    if (spoiled) report_operands(true, {i}, Fold::rule::explain(arrays[i]...), arrays[i]...);
  }
};

}  // namespace safe_numbers::builtin
