// Running sums, in the phases of scan_phase. `state` holds the sum before the first row, and gets
// the sum after the last beside it.
#pragma once

#include <cstdint>

#include "../engine/totals/running.hpp"
#include "chunk.hpp"

namespace safe_numbers::builtin {

// Each work-group owns a contiguous tile, and goes through it in rounds that it loads together.
template <class T>
struct scan {
  static constexpr unsigned length = chunk_length<T>;
  static constexpr unsigned chunks = scan_chunks;
  using piece = chunk<T, length>;

  void operator()(sycl::nd_item<1> item, std::uint64_t count, in<T> values,
                  in<std::uint8_t> validity, bool masked, out<T> result, inout<std::uint64_t> state,
                  inout<std::uint64_t> scratch, local<T> shared, std::uint8_t phase) const {
    const std::size_t local_id = item.get_local_id(0);
    const std::size_t group_size = item.get_local_range(0);
    const std::size_t tile = item.get_group(0);
    const std::size_t tiles = item.get_group_range(0);
    if (values.size() < count || result.size() < count || scratch.size() * 8 < tiles * sizeof(T) ||
        state.size() * 8 < 2 * sizeof(T) || shared.size() < (chunks + 2) * group_size) {
      return report_bad_launch();
    }
    auto* const tile_sums = reinterpret_cast<T*>(scratch.data());
    const std::uint64_t all = (count + length - 1) / length;
    const std::uint64_t round = chunks * group_size;
    const std::uint64_t span = (all + tiles * round - 1) / (tiles * round) * round;
    const std::uint64_t end = std::min((tile + 1) * span, all);
    const source from{values.data(), {validity, masked, count}, end};
    T* const spare = shared.data() + round;

    T sum{0};
    if (static_cast<scan_phase>(phase) == scan_phase::tiles) {
      for (std::uint64_t first = tile * span + local_id; first < end; first += round) {
#pragma unroll
        for (unsigned k = 0; k < chunks; ++k)
          sum = plus(sum, total_of(from[first + k * group_size]));
      }
      const T whole = across(item, spare, sum).total;
      if (local_id == 0) tile_sums[tile] = whole;
      return;
    }
    for (std::size_t i = local_id; i < tile; i += group_size) sum = plus(sum, tile_sums[i]);
    auto* const ends = reinterpret_cast<T*>(state.data());
    sum = plus(ends[0], across(item, spare, sum).total);
    for (std::uint64_t first = tile * span; first < end; first += round) {
      sum = run_round(item, from, first, sum, shared.data(), result.data());
    }
    if (local_id == 0 && tile + 1 == tiles) ends[1] = sum;
  }

 private:
  // Gives zero for a null, and for what is past the end.
  struct source {
    const T* values;
    bitmap valid;
    std::uint64_t end;

    SAFE_NUMBERS_INLINE piece operator[](std::uint64_t index) const {
      if (index >= end) return piece::of({});
      const piece loaded = load<length>(values, index);
      if (!valid.present && (index + 1) * length <= valid.count) return loaded;
      std::array<T, length> terms;
#pragma unroll
      for (unsigned k = 0; k < length; ++k)
        terms[k] = valid.holds(index * length + k) ? loaded[k] : T{0};
      return piece::of(terms);
    }
  };

  struct sums {
    T before;  // of the work-items before this one
    T total;
  };

  SAFE_NUMBERS_INLINE static T plus(T a, T b) { return rules::add::apply(a, b).value; }

  SAFE_NUMBERS_INLINE static T total_of(piece terms) {
    T sum{0};
#pragma unroll
    for (unsigned k = 0; k < length; ++k) sum = plus(sum, terms[k]);
    return sum;
  }

  // `room` has two elements for each work-item, and is free again on return.
  static sums across(sycl::nd_item<1> item, T* room, T own) {
    const std::size_t local_id = item.get_local_id(0);
    const std::size_t group_size = item.get_local_range(0);
    T sum = own;
    std::size_t half = 0;
    for (std::size_t distance = 1;; distance *= 2, half = group_size - half) {
      room[half + local_id] = sum;
      sycl::group_barrier(item.get_group());
      if (distance >= group_size) break;
      if (local_id >= distance) sum = plus(sum, room[half + local_id - distance]);
    }
    const T total = room[half + group_size - 1];
    sycl::group_barrier(item.get_group());
    return {rules::sub::apply(sum, own).value, total};
  }

  // Returns the sum after the round. All of it is written even after a failure.
  SAFE_NUMBERS_INLINE static T run_round(sycl::nd_item<1> item, const source& from,
                                         std::uint64_t first, T start, T* shared, T* result) {
    const std::size_t local_id = item.get_local_id(0);
    const std::size_t group_size = item.get_local_range(0);
    std::array<piece, chunks> terms;
#pragma unroll
    for (unsigned k = 0; k < chunks; ++k) terms[k] = from[first + k * group_size + local_id];
#pragma unroll
    for (unsigned k = 0; k < chunks; ++k) shared[k * group_size + local_id] = total_of(terms[k]);
    sycl::group_barrier(item.get_group());

    // Each work-item turns the totals of some neighbouring chunks into the sums before them.
    T* const neighbours = shared + chunks * local_id;
    T own{0};
    for (unsigned k = 0; k < chunks; ++k) own = plus(own, neighbours[k]);
    const sums found = across(item, shared + chunks * group_size, own);
    own = plus(start, found.before);
    for (unsigned k = 0; k < chunks; ++k) own = plus(own, std::exchange(neighbours[k], own));
    sycl::group_barrier(item.get_group());

#pragma unroll
    for (unsigned k = 0; k < chunks; ++k) {
      const std::uint64_t index = first + k * group_size + local_id;
      if (index < from.end) run_through(shared[k * group_size + local_id], terms[k], index, result);
    }
    return plus(start, found.total);
  }

  SAFE_NUMBERS_INLINE static void run_through(T before, piece terms, std::uint64_t index,
                                              T* result) {
    running<T> sum{before};
    std::array<T, length> made;
    bool failed = false;
#pragma unroll
    for (unsigned k = 0; k < length; ++k) {
      failed |= sum.add(terms[k]);
      made[k] = sum.total;
    }
    store(result, index, piece::of(made));
    if (may_report(failed, {index * length})) report_first(before, terms, index * length);
  }

  [[gnu::noinline]] static void report_first(T before, piece terms, std::uint64_t first) {
#pragma nounroll
    for (unsigned k = 0; k < length; before = plus(before, terms[k++])) {
      if (!rules::add::apply(before, terms[k]).failed) continue;
      return report_operands(true, {first + k}, running<T>::explain(before, terms[k]), before,
                             terms[k]);
    }
  }
};

// A compensated sum is too large to pass between work-items, so each owns a contiguous tile.
template <raw_float T>
struct scan<T> {
  using sum_type = running<T>;
  static constexpr std::size_t block = scan_block;

  void operator()(sycl::nd_item<1> item, std::uint64_t count, in<T> values,
                  in<std::uint8_t> validity, bool masked, out<T> result, inout<std::uint64_t> state,
                  inout<std::uint64_t> scratch, local<T> /*shared*/, std::uint8_t phase) const {
    const std::size_t tile = item.get_global_id(0);
    const std::size_t tiles = item.get_global_range(0);
    const std::size_t blocks = scan_blocks(tiles);
    if (values.size() < count || result.size() < count || state.size() * 8 < 2 * sizeof(sum_type) ||
        scratch.size() * 8 < (tiles + blocks) * sizeof(sum_type)) {
      return report_bad_launch();
    }
    auto* const tile_sums = reinterpret_cast<sum_type*>(scratch.data());
    sum_type* const block_sums = tile_sums + tiles;
    const std::uint64_t length = (count + tiles - 1) / tiles;
    const std::uint64_t end = std::min((tile + 1) * length, count);
    const bitmap valid{validity, masked, count};
    const auto term = [&](std::uint64_t i) { return valid.holds(i) ? values.data()[i] : T{0}; };

    sum_type sum;
    if (static_cast<scan_phase>(phase) == scan_phase::tiles) {
      for (std::uint64_t i = tile * length; i < end; ++i) sum.add(term(i));
      tile_sums[tile] = sum;
    } else if (static_cast<scan_phase>(phase) == scan_phase::blocks) {
      merge(sum, tile_sums, tile * block, std::min((tile + 1) * block, tiles));
      if (tile < blocks) block_sums[tile] = sum;
    } else {
      auto* const ends = reinterpret_cast<sum_type*>(state.data());
      sum = ends[0];
      merge(sum, block_sums, 0, tile / block);
      merge(sum, tile_sums, tile / block * block, tile);
      run_through(sum, term, result.data(), tile * length, end);
      if (tile + 1 == tiles) ends[1] = sum;
    }
  }

 private:
  static void merge(sum_type& sum, const sum_type* sums, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) sum.merge(sums[i]);
  }

  // The whole tile is written even after a failure, so the result never shows old memory.
  template <class Term>
  static void run_through(sum_type& sum, Term term, T* result, std::uint64_t begin,
                          std::uint64_t end) {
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
    report_operands(true, {failed_at}, sum_type::explain(failed_before, failed_term), failed_before,
                    failed_term);
  }
};

}  // namespace safe_numbers::builtin

#define SAFE_SYCL_SCAN_KERNEL(type)                                                              \
  using cumsum_##type = scan<raw::type>;                                                         \
  SAFE_NUMBERS_KERNEL(cumsum_##type, count, a, validity, masked, result, state, scratch, shared, \
                      phase)
