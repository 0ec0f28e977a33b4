// The steps that add rows to their groups' totals. The first of a step's words says at which word
// of a group's record its total starts. One of the steps in groups.hpp must have come before.
#pragma once

#include <array>
#include <cstdint>

#include "../../engine/wide_integers.hpp"
#include "arithmetic.hpp"

namespace safe_numbers::builtin {

SAFE_NUMBERS_INLINE std::uint32_t first_word(const Given& in) {
  return static_cast<std::uint32_t>(in.step.words[0]);
}

// Where in the work-group's table a row adds to a cell, given the rows that are null.
SAFE_NUMBERS_INLINE std::uint32_t place_of(const Given& in, std::uint32_t nulls, unsigned r,
                                           std::uint32_t cell) {
  const GroupTotals& totals = in.launch.totals;
  return (has_row(nulls, r) ? totals.place_of(totals.local_groups) : in.chunk.place[r]) +
         cell * totals.cell_bytes();
}

// Adds a term of `Cells` times 32 bits to each row's group, from the cell that cell_of(r) gives.
// The rows go together, a cell at a time, so that no atomic waits for another.
template <unsigned Cells, class CellOf>
SAFE_NUMBERS_INLINE void add_terms(const Given& in,
                                   const std::array<any_value, rows_in_chunk>& terms,
                                   CellOf cell_of) {
  const GroupTotals& totals = in.launch.totals;
  const std::uint32_t counted = in.chunk.kept & ~in.a.nulls;
  const auto place = [&](unsigned r, unsigned k) {
    return place_of(in, in.a.nulls, r, cell_of(r) + k);
  };
  std::array<raw::i64, rows_in_chunk> rest{};
#pragma unroll
  for (unsigned k = 0; k < Cells; ++k) {
    const bool is_last = k + 1 == Cells;
    each_row([&](unsigned r) {
      const auto bits = as<raw::u32>(terms[r] >> 32 * k);
      rest[r] += is_last ? raw::i64{static_cast<raw::i32>(bits)} : bits;
    });
    if (is_last && !in_any_row([&](unsigned r) { return rest[r] != 0; })) break;
    each_row([&](unsigned r) { rest[r] = totals.add_to_cell(place(r, k), rest[r]); });
  }
  if (!in_any_row([&](unsigned r) { return static_cast<raw::i32>(rest[r]) != 0; }) &&
      in.chunk.far == 0) [[likely]]
    return;
  each_row([&](unsigned r) {
    if (has_row(counted & in.chunk.far, r)) {
      add_to_record(totals.record(in.chunk.group[r]), cell_of(r), raw::i128{terms[r]});
    } else if (has_row(counted, r)) {
      totals.add_to_cells(place(r, Cells), rest[r]);
    }
  });
}

// A launch has too few rows for a count to carry.
SAFE_NUMBERS_INLINE void count_except(const Given& in, std::uint32_t nulls) {
  const GroupTotals& totals = in.launch.totals;
  each_row([&](unsigned r) {
    local_atomic<raw::u32>(totals.at<raw::u32>(place_of(in, nulls, r, 2 * first_word(in))))
        .fetch_add(1);
  });
  if (in.chunk.far == 0) [[likely]]
    return;
  each_row([&](unsigned r) {
    auto* const record = at_address<raw::u64>(totals.record(in.chunk.group[r]));
    if (has_row(in.chunk.far & ~nulls, r))
      global_atomic<raw::u64>(record[first_word(in)]).fetch_add(1);
  });
}

SAFE_NUMBERS_INLINE void count_rows(const Given& in) { count_except(in, 0); }
SAFE_NUMBERS_INLINE void count_present(const Given& in) { count_except(in, in.a.nulls); }

SAFE_NUMBERS_INLINE void sum_64(const Given& in) {
  add_terms<2>(in, in.a.rows, [&](unsigned /*r*/) { return 2 * first_word(in); });
}

// Most values of a wide type are narrow, and then take half the atomics.
SAFE_NUMBERS_INLINE void sum_128(const Given& in) {
  if (is_narrow(in.a)) return sum_64(in);
  add_terms<4>(in, in.a.rows, [&](unsigned /*r*/) { return 2 * first_word(in); });
}

// The shape is the Type of `a`. The second word is the exponent of the total's lowest bit.
SAFE_NUMBERS_INLINE void sum_floats(const Given& in) {
  std::array<any_value, rows_in_chunk> terms;
  std::array<std::uint32_t, rows_in_chunk> cells;
  each_row([&](unsigned r) {
    const FloatParts x = float_parts(in.a.rows[r], static_cast<Type>(in.step.shape));
    const auto place = static_cast<std::uint32_t>(x.exponent - static_cast<int>(in.step.words[1]));
    terms[r] = held(x.whole) << static_cast<int>(place % 32);
    cells[r] = 2 * first_word(in) + place / 32;
  });
  add_terms<3>(in, terms, [&](unsigned r) { return cells[r]; });
}

// A program with such a total has no keys, and so one group.
[[gnu::noinline]] static void add_product(GroupTotals totals, std::uint32_t cell, any_value a,
                                          any_value b, Type type, int lowest_exponent) {
  bool negative = false;
  int place = -lowest_exponent;
  const auto size_of = [&](any_value value) {
    const FloatParts parts = float_parts(value, type);
    const raw::i128 whole = is_float(type) ? parts.whole : raw::i128{value};
    const bool below = type != Type::u128 && whole < 0;
    negative ^= below;
    place += is_float(type) ? parts.exponent : 0;
    return raw::u128{below ? -whole : whole};
  };
  u256 size = multiply_limbs(size_of(a), size_of(b));
  size = size << place % 32;
#pragma nounroll
  for (cell += static_cast<unsigned>(place) / 32; size != 0; size = size >> 32, ++cell) {
    const raw::i64 term = negative ? -raw::i64{as<raw::u32>(size.low)} : as<raw::u32>(size.low);
    if (totals.local_groups == 0) {
      add_to_record(totals.records, cell, term);
    } else {
      totals.add_to_cells(totals.place_of(0) + cell * totals.cell_bytes(), term);
    }
  }
}

// For any type, with a shape and words as those of sum_floats.
SAFE_NUMBERS_INLINE void sum_products(const Given& in) {
  each_row([&](unsigned r) {
    if (!has_row(in.chunk.kept & ~in.a.nulls & ~in.b.nulls, r)) return;
    add_product(in.launch.totals, 2 * first_word(in), in.a.rows[r], in.b.rows[r],
                static_cast<Type>(in.step.shape), static_cast<int>(in.step.words[1]));
  });
}

// No atomic has 128 bits, so a lock guards the writes. The upper word is written last and read
// first, so that a reader never sees a key above the true one. The loop ends only at its test,
// since a lane that left it while holding the lock could keep its neighbours waiting for ever.
[[gnu::noinline]] static void raise_wide(std::uint64_t address, raw::u128 key) {
  auto* const words = at_address<std::uint64_t>(address);
  const global_atomic<std::uint64_t> low(words[0]);
  const global_atomic<std::uint64_t> high(words[1]);
  const global_atomic<std::uint64_t> lock(words[2]);
  const auto is_better = [&] {
    const std::uint64_t upper = high.load(sycl::memory_order::acquire);
    return raw::u128{upper, low.load()} < key;
  };
  while (key.high >= words[1] && is_better()) {
    if (lock.load() != 0 || lock.exchange(1, sycl::memory_order::acquire) != 0) continue;
    if (is_better()) {
      low.store(key.low);
      high.store(key.high, sycl::memory_order::release);
    }
    lock.store(0, sycl::memory_order::release);
  }
}

// The shape is an ExtremeShape. The second word turns a value into a key when XORed with it, and
// the third says where the words for wide values start.
SAFE_NUMBERS_INLINE void extreme(const Given& in) {
  const GroupTotals& totals = in.launch.totals;
  const auto& group = in.chunk.group;
  const std::uint64_t flip = in.step.words[1];
  const auto key_of = [&](unsigned r) { return in.a.rows[r].low ^ flip; };
  const auto is_wide_row = [&](unsigned r) {
    const any_value x = in.a.rows[r];
    const bool narrow = (in.step.shape & is_unsigned) != 0 ? x.high == 0 : fits_i64(x);
    return both((in.step.shape & may_be_wide) != 0, either(!narrow, key_of(r) == 0));
  };
  const auto own_best = [&](unsigned r) -> raw::u64& {
    return totals.best(std::min(group[r], totals.local_groups), first_word(in));
  };
  const std::uint32_t may_be_better =
      in.chunk.kept & ~in.a.nulls & (in.chunk.far | rows_where([&](unsigned r) {
                                       return either(is_wide_row(r), own_best(r) < key_of(r));
                                     }));
  if (may_be_better == 0) [[likely]]
    return;
  each_row([&](unsigned r) {
    if (!has_row(may_be_better, r)) return;
    raw::u64& known = totals.known_best(group[r], first_word(in));
    if (is_wide_row(r)) {
      raise_wide(totals.record(group[r]) + in.step.words[2] * sizeof known,
                 in.a.rows[r] ^ raw::u128{flip, 0 - (flip & 1)});
    } else if (has_row(in.chunk.far, r)) {
      raise_to<global_atomic>(known, key_of(r));
    } else {
      raise_to<local_atomic>(own_best(r), key_of(r));
    }
  });
}

// Writes `a` to its group's record in the row whose `b` is the extreme that an earlier pass found.
// The words are as those of `extreme`, and the third says where the value goes.
SAFE_NUMBERS_INLINE void note_end(const Given& in) {
  const GroupTotals& totals = in.launch.totals;
  each_row([&](unsigned r) {
    if (!has_row(in.chunk.kept & in.a.present() & in.b.present(), r)) return;
    auto* const record = at_address<raw::u64>(totals.record(in.chunk.group[r]));
    if (record[first_word(in)] != (in.b.rows[r].low ^ in.step.words[1])) return;
    record[in.step.words[2]] = in.a.rows[r].low;
    record[in.step.words[2] + 1] = in.a.rows[r].high;
  });
}

}  // namespace safe_numbers::builtin
