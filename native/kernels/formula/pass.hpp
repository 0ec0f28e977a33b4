// One pass of a formula over a piece's rows. `Steps` runs the steps on one chunk: the interpreter,
// or the place where their code is pasted.
#pragma once

#include <bit>
#include <cstdint>

#include "arithmetic.hpp"
#include "decimals.hpp"
#include "groups.hpp"
#include "logic.hpp"
#include "probes.hpp"
#include "sources.hpp"
#include "stores.hpp"
#include "totals.hpp"

namespace safe_numbers::builtin {

// The CPU driver takes four times as long to load this kernel if it vectorises it, and it gives
// that up for a loop with two entries. This is such a loop, which never runs, since a pass has
// rows.
SAFE_NUMBERS_INLINE void prevent_vectorising([[maybe_unused]] std::uint32_t rows,
                                             [[maybe_unused]] volatile std::uint32_t& word) {
#ifdef __SPIR__
  if (rows != 0) return;
  if (word != 0) goto second;
first:
  word = 1;
  if (word == 3) return;
second:
  word = 2;
  if (word != 0) goto first;
#endif
}

// A limit of 128 leaves room for two work-groups on a compute unit. With 80, long formulas spill.
SAFE_NUMBERS_INLINE void limit_registers() {
#ifdef __NVPTX__
  asm volatile("// safe_numbers: at most 128 registers");
#endif
}

// Threads of an NVIDIA warp that have parted in a loop may otherwise run apart for good.
SAFE_NUMBERS_INLINE void rejoin_neighbours() {
#ifdef __NVPTX__
  asm volatile("bar.warp.sync -1;");
#endif
}

// There are at most 2^30 rows. These arrays may be left out:
// - `turns`, which has for each work-item how many chunks it has finished in earlier launches;
// - `kept` and `counts`, which get each chunk's kept rows and their number.
// The other arguments are those of a KeyIndex and of GroupTotals.
template <class Steps>
struct pass {
  void operator()(sycl::nd_item<1> item, std::uint32_t rows, in<std::uint64_t> steps,
                  inout<std::uint64_t> saved, inout<std::uint32_t> report,
                  out<std::uint8_t> failed_tiles, inout<std::uint32_t> turns,
                  out<std::uint8_t> kept, out<std::uint32_t> counts, inout<std::uint32_t> slots,
                  inout<std::uint64_t> keys, std::uint64_t seed, std::uint32_t capacity,
                  std::uint32_t known, inout<std::uint64_t> totals, std::uint32_t words,
                  std::uint32_t extreme_words, std::uint32_t local_groups, std::uint32_t copies,
                  local<std::uint64_t> table) const {
    limit_registers();
    prevent_vectorising(rows, *report.data());
    const auto local_table = sycl::address_space_cast<sycl::access::address_space::local_space,
                                                      sycl::access::decorated::yes>(table.data());
    const Launch launch{
        rows,
        (rows - 1) / rows_in_chunk,
        static_cast<std::uint32_t>(item.get_global_id(0)),
        static_cast<std::uint32_t>(item.get_global_range(0)),
        {address_of(slots.data()), address_of(keys.data()), seed, address_of(report.data()),
         static_cast<std::uint32_t>(slots.size() / 2), capacity, known, 0},
        {address_of(totals.data()), reinterpret_cast<std::uint64_t>(local_table.get()), words,
         extreme_words, local_groups, copies, static_cast<std::uint32_t>(item.get_local_id(0)),
         static_cast<std::uint32_t>(item.get_local_range(0))}};
    auto* const told = at_address<PassReport>(launch.index.report);

    launch.totals.start(item.get_group());

    // Neighbours take every turn together, done or not, so that they stay on neighbouring rows.
    std::uint32_t done = turns.size() != 0 ? turns.data()[launch.item] : 0;
    bool has_stopped = false;
#pragma nounroll
    for (std::uint32_t turn = 0; turn <= launch.last_chunk / launch.items; ++turn) {
      rejoin_neighbours();
      const std::uint32_t at = turn * launch.items + launch.item;
      if (turn < done || has_stopped || at > launch.last_chunk) continue;
      const std::uint32_t own = std::min(rows - at * rows_in_chunk, rows_in_chunk);
      Chunk chunk{(1U << own) - 1, at, 0, 0, {}, {}, 0, 0};
      Steps::run(launch, chunk, steps, saved);
      if (kept.size() != 0) {
        kept.data()[at] = static_cast<std::uint8_t>(chunk.kept);
        counts.data()[at] = static_cast<std::uint32_t>(std::popcount(chunk.kept));
      }
      if (chunk.failed != 0)
        told->any_failed = failed_tiles.data()[chunk.row(0) / rows_in_failed_tile] = 1;
      has_stopped = chunk.stopped != 0;
      done = has_stopped ? turn : turn + 1;
    }
    if (has_stopped) told->any_stopped = 1;
    if (turns.size() != 0) turns.data()[launch.item] = done;
    launch.totals.end(item.get_group());
  }
};

}  // namespace safe_numbers::builtin

#define SAFE_SYCL_PASS_KERNEL(name)                                                               \
  SAFE_NUMBERS_KERNEL(name, rows, steps, saved, report, failed_tiles, turns, kept, counts, slots, \
                      keys, seed, capacity, known, totals, words, extreme_words, local_groups,    \
                      copies, table)
