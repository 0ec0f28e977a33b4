// A stable merge sort of keys, each `words` 64-bit words with the most significant first. Every
// element finds its own place by bisection, so the kernel needs no barrier and no local memory.
#pragma once

#include <algorithm>
#include <cstdint>

#include "memory.hpp"

namespace safe_numbers::builtin {

// Merges each `ways` runs of `run` elements into one, and keeps the first `new_run` of that. There
// are `count` elements. Each is the position of its key, and that key's first word. With no
// `order`, the elements are the keys as they lie.
struct merge_runs {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> keys, std::uint32_t words,
                  std::uint64_t count, std::uint64_t run, std::uint32_t ways, std::uint64_t new_run,
                  in<std::uint32_t> order, in<std::uint64_t> leads, out<std::uint32_t> new_order,
                  out<std::uint64_t> new_leads) const {
    const bool is_first = order.size() == 0;
    const auto position_at = [&](std::uint64_t i) { return is_first ? i : order.data()[i]; };
    const auto lead_at = [&](std::uint64_t i) {
      return is_first ? keys.data()[i * words] : leads.data()[i];
    };
    const std::uint64_t own = item[0];
    const std::uint64_t lead = lead_at(own);
    const auto comes_before = [&](std::uint64_t other) {
      if (lead_at(other) != lead) return lead_at(other) < lead;
      const std::uint64_t* const theirs = keys.data() + position_at(other) * words;
      const std::uint64_t* const ours = keys.data() + position_at(own) * words;
      for (std::uint32_t w = 1; w < words; ++w) {
        if (theirs[w] != ours[w]) return theirs[w] < ours[w];
      }
      return other < own;
    };

    const std::uint64_t first = own / (run * ways) * (run * ways);
    const std::uint64_t last = std::min(first + run * ways, count);
    std::uint64_t place = 0;
    for (std::uint64_t start = first; start < last && place < new_run; start += run) {
      const bool is_own_run = own - start < run;
      std::uint64_t begin = is_own_run ? own : start;
      for (std::uint64_t end = is_own_run ? own : std::min(start + run, last); begin < end;) {
        const std::uint64_t middle = (begin + end) / 2;
        if (comes_before(middle)) {
          begin = middle + 1;
        } else {
          end = middle;
        }
      }
      place += begin - start;
    }
    if (place >= new_run) return;
    place += own / (run * ways) * new_run;
    new_order.data()[place] = static_cast<std::uint32_t>(position_at(own));
    new_leads.data()[place] = lead;
  }
};

// Gives each row the number of rows before it in `order` whose keys have the same leading `bits`.
struct rank_rows {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> keys, std::uint32_t words, std::uint32_t bits,
                  in<std::uint32_t> order, out<std::uint32_t> ranks) const {
    const std::uint64_t own = item[0];
    const std::uint64_t* const ours = keys.data() + std::uint64_t{order.data()[own]} * words;
    const auto reaches_back = [&](std::uint64_t distance) {
      if (distance > own) return false;
      const std::uint64_t other = order.data()[own - distance];
      bool same = true;
      for (std::uint32_t w = 0; 64 * w < bits; ++w) {
        const std::uint32_t spare = 64 - std::min(bits - 64 * w, 64U);
        same &= (keys.data()[other * words + w] ^ ours[w]) >> spare == 0;
      }
      return same;
    };
    // The steps first grow, so that a short run of equal keys costs only a few.
    std::uint64_t step = 1;
    while (reaches_back(step)) step *= 2;
    std::uint64_t rank = step / 2;
    for (step /= 4; step != 0; step /= 2) rank += reaches_back(rank + step) ? step : 0;
    ranks.data()[order.data()[own]] = static_cast<std::uint32_t>(rank);
  }
};

}  // namespace safe_numbers::builtin
