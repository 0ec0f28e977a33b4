// Runs a whole formula in one pass, as engine/one_pass.hpp describes.
#pragma once

#include <array>
#include <cstdint>

#include "../engine/one_pass.hpp"
#include "values.hpp"

namespace safe_numbers::builtin {

using namespace safe_sycl::engine::one_pass;

using local_atomic =
    sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                     sycl::access::address_space::local_space>;

// Every loop over a work-item's rows is unrolled, so that its arrays are registers.
template <unsigned N = rows_in_item, class Visit>
SAFE_NUMBERS_INLINE void each_row(Visit visit) {
#pragma unroll
  for (unsigned r = 0; r < N; ++r) visit(r);
}

// False if it does not fit.
template <class T>
SAFE_NUMBERS_INLINE bool narrow_to(std::int64_t& small, T value) {
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): an i8 is a number here.
  small = static_cast<std::int64_t>(value);
  if constexpr (is_wide<T>) {
    if (value.upper() != static_cast<std::uint64_t>(small >> 63)) return false;
  }
  return is_signed<T> || sizeof(T) < sizeof small || small >= 0;
}

// Out of line, since a division is hundreds of instructions.
[[gnu::noinline]] inline outcome<std::int64_t> one_pass_quotient(std::int64_t a, std::int64_t b,
                                                                 Do what, std::uint8_t mode) {
  if (b == 0) return {0, true};
  const std::uint64_t unit = magnitude(b);
  std::uint64_t whole = magnitude(a) / unit;
  const std::uint64_t rest = magnitude(a) - whole * unit;
  const auto with_sign = [](std::uint64_t x, bool negative) {
    return static_cast<std::int64_t>(negative ? 0 - x : x);
  };
  if (what == Do::remainder) return {with_sign(rest, a < 0), false};
  const bool negative = (a ^ b) < 0;
  whole += rules::rounds_away(static_cast<rounding>(mode), negative, whole, rest, unit) ? 1U : 0U;
  return {with_sign(whole, negative), mode == exact && rest != 0};
}

// The totals of all the groups, and a work-group's own table of counts and sums if it has one. That
// holds the lower and then the upper 32 bits of each, with `copies` of every group side by side.
struct one_pass_totals {
  std::uint64_t* global;
  std::uint32_t groups;
  std::uint32_t* own;
  std::uint32_t copies;  // 0 with no table
  std::uint32_t copy;

  SAFE_NUMBERS_INLINE std::uint64_t* word(std::uint64_t which, std::uint32_t group) const {
    return global + which * groups + group;
  }

  SAFE_NUMBERS_INLINE std::uint32_t* cells(const Action& action) const {
    return own + 2 * static_cast<std::uint32_t>(action.limit) * groups * copies;
  }

  // All the lower halves go first and then the upper ones, so that no atomic waits for another.
  template <std::size_t N>
  SAFE_NUMBERS_INLINE void add_own(const Action& action, const std::array<std::uint32_t, N>& group,
                                   const std::array<std::int64_t, N>& terms) const {
    std::uint32_t* const lows = cells(action) + copy;
    std::uint32_t* const highs = lows + groups * copies;
    std::array<std::uint32_t, N> before;
    std::array<std::int32_t, N> high;
    each_row<N>([&](unsigned r) {
      before[r] =
          local_atomic(lows[group[r] * copies]).fetch_add(static_cast<std::uint32_t>(terms[r]));
    });
    std::int32_t any = 0;
    each_row<N>([&](unsigned r) {
      any |= high[r] = static_cast<std::int32_t>((terms[r] + before[r]) >> 32);
    });
    if (any == 0) return;
    each_row<N>([&](unsigned r) {
      before[r] =
          local_atomic(highs[group[r] * copies]).fetch_add(static_cast<std::uint32_t>(high[r]));
    });
    const auto wraps = [&](unsigned r) {
      return rules::add::apply(static_cast<std::int32_t>(before[r]), high[r]).failed;
    };
    bool wrapped = false;
    each_row<N>([&](unsigned r) { wrapped |= wraps(r); });
    if (!wrapped) [[likely]]
      return;
    each_row<N>([&](unsigned r) {
      if (wraps(r)) add_to(*word(action.target + 2, group[r]), high[r] < 0 ? ~std::uint64_t{0} : 1);
    });
  }

  SAFE_NUMBERS_INLINE void add_global(const Action& action, std::uint32_t group,
                                      std::int64_t term) const {
    add_to(*word(action.target, group), static_cast<std::uint32_t>(term));
    add_to(*word(action.target + 1, group), static_cast<std::uint64_t>(term >> 32));
    if (action.mode == marks_groups && term <= 0) *word(0, group) = 1;
  }

  void flush(const Action& action, std::uint32_t group) const {
    const std::uint32_t* const cell = cells(action) + group * copies;
    std::uint64_t low = 0;
    std::int64_t high = 0;
    for (std::uint32_t k = 0; k < copies; ++k) {
      low += cell[k];
      high += static_cast<std::int32_t>(cell[groups * copies + k]);
    }
    add_to(*word(action.target, group), low);
    add_to(*word(action.target + 1, group), static_cast<std::uint64_t>(high));
  }
};

// One work-item's rows of one tile.
struct one_pass_rows {
  using values = std::array<std::int64_t, rows_in_item>;

  std::uint64_t first;
  std::int64_t* saved;
  std::uint32_t group_size;
  unsigned kept;
  bool failed = false;
  values held{};
  std::array<std::uint32_t, rows_in_item> group{};

  SAFE_NUMBERS_INLINE void run(const Action& action, const one_pass_totals& totals) {
    values x;
    fetch(action, x);
    if (!routes_rows(action.what) && !adds_to_total(action.what)) {
      compute(action, x);
      if (action.save != unsaved) each_row([&](unsigned r) { saved_at(action.save, r) = held[r]; });
    } else if (routes_rows(action.what)) {
      route(action, x);
    } else if (!failed) {
      add(action, x, totals);
    }
  }

 private:
  SAFE_NUMBERS_INLINE std::int64_t& saved_at(std::uint32_t which, unsigned r) const {
    return saved[(which * rows_in_item + r) * group_size];
  }
  SAFE_NUMBERS_INLINE bool is_kept(unsigned r) const { return (kept >> r & 1) != 0; }
  SAFE_NUMBERS_INLINE void require(unsigned r, bool holds) { failed |= both(!holds, is_kept(r)); }

  SAFE_NUMBERS_INLINE static bool is_within(const Action& action, std::int64_t x) {
    return static_cast<std::uint64_t>(x) - static_cast<std::uint64_t>(action.low) <= action.span;
  }

  SAFE_NUMBERS_INLINE void fetch(const Action& action, values& x) {
    if (action.from == From::register_) {
      x = held;
    } else if (action.from == From::constant) {
      each_row([&](unsigned r) { x[r] = static_cast<std::int64_t>(action.operand); });
    } else if (action.from == From::saved) {
      each_row([&](unsigned r) { x[r] = saved_at(static_cast<std::uint32_t>(action.operand), r); });
    } else {
      with_integer(static_cast<Type>(action.from), [&]<class T>(T /*type*/) {
        const T* const own = at_address<T>(action.operand) + first;
        each_row(
            [&](unsigned r) { failed |= !narrow_to(x[r], load<1>(own, r * items_in_team)[0]); });
      });
      if (action.what == Do::keep || action.what == Do::test || action.what == Do::key) return;
      each_row([&](unsigned r) { failed |= !is_within(action, x[r]); });
    }
  }

  template <class Operation>
  SAFE_NUMBERS_INLINE void combine(const values& x, Operation operation) {
    each_row([&](unsigned r) { held[r] = static_cast<std::int64_t>(operation(held[r], x[r])); });
  }

  // Unsigned, since rows that are not kept are not proved.
  SAFE_NUMBERS_INLINE void compute(const Action& action, const values& x) {
    using u64 = std::uint64_t;
    using i64 = std::int64_t;
    switch (action.what) {
      case Do::take:
        held = x;
        return;
      case Do::add:
        return combine(x, [](u64 a, u64 b) { return a + b; });
      case Do::subtract:
        return combine(x, [](u64 a, u64 b) { return a - b; });
      case Do::subtract_from:
        return combine(x, [](u64 a, u64 b) { return b - a; });
      case Do::multiply:
        return combine(x, [](u64 a, u64 b) { return a * b; });
      case Do::less:
        return combine(x, [](i64 a, i64 b) { return a < b; });
      case Do::greater:
        return combine(x, [](i64 a, i64 b) { return a > b; });
      case Do::equal:
        return combine(x, [](i64 a, i64 b) { return a == b; });
      case Do::least:
        return combine(x, [](i64 a, i64 b) { return a < b ? a : b; });
      case Do::greatest:
        return combine(x, [](i64 a, i64 b) { return a < b ? b : a; });
      case Do::look_up:
        return look_up(action, x);
      case Do::keep:
      case Do::test:
      case Do::key:
      case Do::store:
      case Do::count:
      case Do::sum:
      case Do::min:
      case Do::max:
        __builtin_unreachable();
      case Do::divide:
      case Do::remainder:
        return each_row([&](unsigned r) {
          const outcome<i64> made = one_pass_quotient(held[r], x[r], action.what, action.mode);
          held[r] = made.value;
          require(r, !made.failed);
        });
    }
  }

  SAFE_NUMBERS_INLINE void look_up(const Action& action, const values& x) {
    with_integer(static_cast<Type>(action.mode), [&]<class T>(T /*type*/) {
      each_row([&](unsigned r) {
        const bool inside = static_cast<std::uint64_t>(x[r]) < action.limit;
        require(r,
                both(inside, narrow_to(held[r], at_address<T>(action.target)[inside ? x[r] : 0])));
      });
    });
  }

  SAFE_NUMBERS_INLINE void route(const Action& action, const values& x) {
    if (action.what == Do::key) {
      each_row([&](unsigned r) {
        const std::uint64_t digit = static_cast<std::uint64_t>(x[r]) - action.target;
        require(r, digit <= action.limit);
        // A row that is not kept adds zero, to any group that exists.
        const auto limit = static_cast<std::uint32_t>(action.limit);
        group[r] = group[r] * (limit + 1) + std::min(static_cast<std::uint32_t>(digit), limit);
      });
    } else if (action.what == Do::store) {
      with_integer(static_cast<Type>(action.mode), [&]<class T>(T /*type*/) {
        T* const own = at_address<T>(action.target) + first;
        each_row([&](unsigned r) {
          store(own, r * items_in_team, chunk<T, 1>::of({static_cast<T>(x[r])}));
        });
      });
    } else {
      unsigned inside = 0;
      each_row([&](unsigned r) { inside |= is_within(action, x[r]) ? 1U << r : 0U; });
      if (action.what == Do::test) failed |= (kept & ~inside) != 0;
      kept &= inside;
    }
  }

  SAFE_NUMBERS_INLINE void add(const Action& action, const values& x,
                               const one_pass_totals& totals) const {
    const auto each_kept = [&](auto visit) {
      each_row([&](unsigned r) {
        if (is_kept(r)) visit(r);
      });
    };
    if (action.what == Do::min || action.what == Do::max) {
      const std::uint64_t flip = (action.what == Do::min ? ~std::uint64_t{0} : 0) ^ std::uint64_t{1}
                                                                                        << 63;
      each_kept([&](unsigned r) {
        raise_to(*totals.word(action.target, group[r]), static_cast<std::uint64_t>(x[r]) ^ flip);
      });
    } else if (totals.copies == 0) {
      each_kept([&](unsigned r) { totals.add_global(action, group[r], x[r]); });
    } else if (totals.groups == 1) {
      std::int64_t sum = 0;
      each_kept([&](unsigned r) { sum += x[r]; });
      totals.add_own<1>(action, {0}, {sum});
    } else if (action.what == Do::count) {
      std::uint32_t* const cells = totals.cells(action) + totals.copy;
      each_row([&](unsigned r) {
        local_atomic(cells[group[r] * totals.copies]).fetch_add(kept >> r & 1);
      });
    } else {
      values terms;
      each_row([&](unsigned r) { terms[r] = is_kept(r) ? x[r] : 0; });
      totals.add_own(action, group, terms);
    }
  }
};

// Each action waits for its own loads, so all of a tile's columns are asked for before the first.
SAFE_NUMBERS_INLINE void prefetch(const Action& action, std::uint64_t row) {
  if (!is_column(action.from)) return;
  [[maybe_unused]] const std::uint64_t address =
      action.operand +
      row * with_integer(static_cast<Type>(action.from), [](auto type) { return sizeof type; });
#ifdef __NVPTX__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

// There must be a tile of rows, and fewer than 2^31. The last word of `totals` is set if a test
// fails.
struct one_pass_formula {
  void operator()(sycl::nd_item<1> item, std::uint64_t rows, in<std::uint64_t> code,
                  std::uint32_t groups, std::uint32_t copies, inout<std::uint64_t> totals,
                  local<std::int64_t> saved, local<std::uint32_t> table) const {
    const auto* const actions = reinterpret_cast<const Action*>(code.data());
    const auto count =
        static_cast<std::uint32_t>(code.size() * sizeof(std::uint64_t) / sizeof(Action));
    const auto local_id = static_cast<std::uint32_t>(item.get_local_id(0));
    const auto group_size = static_cast<std::uint32_t>(item.get_local_range(0));
    for (std::size_t i = local_id; i < table.size(); i += group_size) table.data()[i] = 0;
    sycl::group_barrier(item.get_group());

    const one_pass_totals sums{totals.data(), groups, table.data(), copies,
                               local_id & (copies - 1)};
    const std::uint32_t member = local_id % items_in_team;
    const std::uint64_t stride = item.get_global_range(0) * rows_in_item;
    bool failed = false;
    for (std::uint64_t tile = item.get_global_id(0) / items_in_team * rows_in_tile;
         tile < rows && !failed; tile += stride) {
      // The last tile is moved back to be whole, and leaves out the rows that it then repeats.
      const std::uint64_t start = std::min(tile, rows - rows_in_tile);
      const auto repeated =
          static_cast<unsigned>(tile - start + items_in_team - 1 - member) / items_in_team;
      for (std::uint32_t at = 0; at < count && on_nvidia; ++at)
        prefetch(actions[at], start + member * rows_in_item);
      one_pass_rows own{start + member, saved.data() + local_id, group_size,
                        ((1U << rows_in_item) - 1) >> repeated << repeated};
      for (std::uint32_t at = 0; at < count; ++at) {
        const Action action = actions[at];
        own.run(action, sums);
      }
      failed = own.failed;
    }
    if (failed) totals.data()[totals.size() - 1] = 1;

    sycl::group_barrier(item.get_group());
    for (std::uint32_t at = 0; at < count && copies != 0; ++at) {
      if (actions[at].what != Do::count && actions[at].what != Do::sum) continue;
      for (std::uint32_t group = local_id; group < groups; group += group_size)
        sums.flush(actions[at], group);
    }
  }
};

// For each column, the complement of the least order_key and then the greatest, over the rows that
// are multiples of `interval` and the last. A value that does not fit 64 bits counts as the
// greatest.
struct sample_columns {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, std::uint64_t items, in<std::uint64_t> columns,
                  std::uint64_t interval, inout<std::uint64_t> ranges) const {
    const std::uint64_t which = item[0] / items;
    const Sampled column = reinterpret_cast<const Sampled*>(columns.data())[which];
    const std::uint64_t stride = column.length > items ? interval : 1;
    std::int64_t least = max_of<std::int64_t>;
    std::int64_t greatest = min_of<std::int64_t>;
    with_integer(column.type, [&]<class T>(T /*type*/) {
      for (std::uint64_t i = item[0] % items * stride; i < column.length + stride;
           i += items * stride) {
        std::int64_t x = 0;
        if (!narrow_to(x, at_address<T>(column.address)[std::min(i, column.length - 1)]))
          x = max_of<std::int64_t>;
        least = std::min(least, x);
        greatest = std::max(greatest, x);
      }
    });
    constexpr std::uint64_t sign = std::uint64_t{1} << 63;
    raise_to(ranges.data()[2 * which], ~(static_cast<std::uint64_t>(least) ^ sign));
    raise_to(ranges.data()[2 * which + 1], static_cast<std::uint64_t>(greatest) ^ sign);
  }
};

}  // namespace safe_numbers::builtin
