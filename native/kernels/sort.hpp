// A stable merge sort of keys, each `words` 64-bit words with the most significant first. Every
// element finds its own place by bisection, so the kernel needs no barrier and no local memory.
#pragma once

#include <algorithm>
#include <cstdint>

#include "memory.hpp"

namespace safe_numbers::builtin {

// Merges each `ways` runs of `run` elements into one. An element is the position of its key, and
// that key's first word. With no `order`, the elements are the keys as they lie.
struct merge_runs {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> keys, std::uint32_t words, std::uint64_t run,
                  std::uint32_t ways, in<std::uint32_t> order, in<std::uint64_t> leads,
                  out<std::uint32_t> new_order, out<std::uint64_t> new_leads) const {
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

    const std::uint64_t first = own - own % (run * ways);
    const std::uint64_t last = std::min<std::uint64_t>(first + run * ways, new_order.size());
    std::uint64_t place = first;
    for (std::uint64_t start = first; start < last; start += run) {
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
    new_order.data()[place] = static_cast<std::uint32_t>(position_at(own));
    new_leads.data()[place] = lead;
  }
};

}  // namespace safe_numbers::builtin
