// Where the totals of a formula's groups lie during a launch, and how a number is added to one.
//
// Each group has a record in the device's memory, in the forms of engine/totals/partial.hpp. A
// work-group adds the rows of the first groups to a table of its own instead, in local memory, and
// adds that to the records when it ends. GPUs add only 32 bits at once there, so each word of the
// table is two cells, and each cell has copies side by side, for neighbouring work-items. Rows that
// do not count are added to a spare record after the last, which is quicker than leaving them out.
#pragma once

#include <cstdint>

#include "../memory.hpp"

namespace safe_numbers::builtin {

template <class T>
using local_atomic =
    sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                     sycl::access::address_space::local_space>;

// Adds term * 2^(32 * cell) to a record. If `cell` is odd, the term must fit 96 bits. The words are
// signed, so most terms change only one, whatever their sign.
[[gnu::noinline]] static void add_to_record(std::uint64_t record, std::uint32_t cell,
                                            raw::i128 term) {
  if (cell % 2 != 0) term = term << 32;
#pragma nounroll
  for (auto* word = at_address<raw::u64>(record) + cell / 2; term != 0; ++word) {
    const raw::u64 before = global_atomic<raw::u64>(*word).fetch_add(term.low) ^ raw::u64{1} << 63;
    term = (term >> 64) + (before + term.low < before ? 1 : 0);
  }
}

struct GroupTotals {
  // A cell starts in the middle of its range, so that terms of either sign seldom carry.
  static constexpr std::uint32_t empty_cell = 1U << 31;

  std::uint64_t records;
  std::uint64_t table;
  std::uint32_t words;          // in a record
  std::uint32_t extreme_words;  // the first of those, which hold extremes
  std::uint32_t local_groups;
  std::uint32_t copies;  // a power of two, or 0 if the table has no room even for the spare record
  std::uint32_t member;  // the work-item's place in its work-group
  std::uint32_t members;

  [[nodiscard]] SAFE_NUMBERS_INLINE std::uint64_t record(std::uint32_t group) const {
    return records + std::uint64_t{group} * words * sizeof(raw::u64);
  }

  // Places in the table are counted in bytes.
  template <class T>
  [[nodiscard]] SAFE_NUMBERS_INLINE T& at(std::uint32_t place) const {
    return *reinterpret_cast<typename sycl::decorated_local_ptr<T>::pointer>(table + place);
  }
  [[nodiscard]] SAFE_NUMBERS_INLINE std::uint32_t cell_bytes() const { return 4 * copies; }
  [[nodiscard]] SAFE_NUMBERS_INLINE std::uint32_t copy_for(std::uint32_t number) const {
    return number & (std::max(copies, 1U) - 1);
  }
  // This work-item's copy of a group's first cell.
  [[nodiscard]] SAFE_NUMBERS_INLINE std::uint32_t place_of(std::uint32_t group) const {
    return group * (2 * words * cell_bytes()) + 4 * copy_for(member);
  }
  // An extreme is mostly read, so all use one copy, which is in another bank for the next group.
  [[nodiscard]] SAFE_NUMBERS_INLINE raw::u64& best(std::uint32_t group, std::uint32_t word) const {
    return at<raw::u64>((group * words + word) * 2 * cell_bytes() + 8 * copy_for(group));
  }

  // Adds the lowest 32 bits of `sum` to a cell, and gives what is left for the next.
  [[nodiscard]] SAFE_NUMBERS_INLINE raw::i64 add_to_cell(std::uint32_t place, raw::i64 sum) const {
    return (sum +
            local_atomic<raw::u32>(at<raw::u32>(place)).fetch_add(static_cast<raw::u32>(sum))) >>
           32;
  }

  // The term must fit 63 bits.
  SAFE_NUMBERS_INLINE void add_to_cells(std::uint32_t place, raw::i64 term) const {
#pragma nounroll
    for (; term != 0; place += cell_bytes()) term = add_to_cell(place, term);
  }

  template <class Group>
  void start(const Group& work_group) const {
#pragma nounroll
    for (std::uint32_t i = member; i < (local_groups + 1) * words * copies; i += members)
      at<raw::u64>(8 * i) = raw::u64{empty_cell} << 32 | empty_cell;
    sycl::group_barrier(work_group);
    // What earlier work-groups found spares this one most of its atomics.
#pragma nounroll
    for (std::uint32_t i = member; i < local_groups * extreme_words; i += members)
      best(i / extreme_words, i % extreme_words) = known_best(i / extreme_words, i % extreme_words);
    sycl::group_barrier(work_group);
  }

  template <class Group>
  void end(const Group& work_group) const {
    sycl::group_barrier(work_group);
#pragma nounroll
    for (std::uint32_t i = member; i < local_groups * words; i += members) {
      const std::uint32_t group = i / words;
      const std::uint32_t word = i % words;
      if (word >= extreme_words) {
        add_to_record(record(group), 2 * word,
                      (raw::i128{sum_of_copies(2 * i + 1)} << 32) + sum_of_copies(2 * i));
      } else {
        raise_to<global_atomic>(known_best(group, word), best(group, word));
      }
    }
  }

  [[nodiscard]] SAFE_NUMBERS_INLINE raw::u64& known_best(std::uint32_t group,
                                                         std::uint32_t word) const {
    return at_address<raw::u64>(record(group))[word];
  }

 private:
  // Each work-item starts at another copy, so that neighbours read from different banks.
  [[nodiscard]] SAFE_NUMBERS_INLINE raw::i64 sum_of_copies(std::uint32_t cell) const {
    raw::i64 sum = 0;
#pragma nounroll
    for (std::uint32_t k = 0; k < copies; ++k)
      sum += raw::i64{at<raw::u32>(cell * cell_bytes() + 4 * copy_for(member + k))} - empty_cell;
    return sum;
  }
};

}  // namespace safe_numbers::builtin
