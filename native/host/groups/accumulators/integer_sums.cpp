// Exact sums of integers, and of their products.
#include <cstring>

#include "../../../engine/totals/dot.hpp"
#include "state_list.hpp"
#include "tile_sums.hpp"
#include "tuned.hpp"

namespace safe_sycl::host {
namespace {

using raw::i256;

// Whether the values are so small that a whole tile of them adds up within 64 bits.
bool is_short(Node& value, const Tile& tile) {
  constexpr int most = small_bits - static_cast<int>(std::bit_width(most_tile_rows));
  return tile.bits(value) <= most || tile.measure(value) <= most;
}

void zero_absent(const std::int64_t* values, const Status* status, std::size_t rows,
                 std::int64_t* __restrict terms) {
  for (std::size_t i = 0; i < rows; ++i) terms[i] = values[i] & (status[i] == present ? -1 : 0);
}

std::int64_t add_counted(const std::int64_t* values, const std::uint8_t* counted,
                         std::size_t rows) {
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const auto x = static_cast<std::uint64_t>(values[i]);
    total += counted[i] != 0 ? x : 0;
  }
  return static_cast<std::int64_t>(total);
}

// A group's sum has parts of 64, 128 and 256 bits. The longer ones are made only when one is
// needed, so most sums take 8 bytes for each group.
class IntegerSums final : public Accumulator {
 public:
  void expect(std::size_t groups) override {
    if (groups > short_.size()) short_.resize(groups);
  }

  void renumber(const Renumbering& renumbering) override {
    renumbering.apply(short_);
    renumbering.apply(long_);
    renumbering.apply(wide_);
  }

  bool add(Node& sink, Tile& tile, Groups groups) override {
    if (groups.ids == nullptr) {
      add_ungrouped(*sink.a, tile, tile.counted(sink.value.status));
    } else {
      add_grouped(*sink.a, tile, sink.value.status, groups);
    }
    return true;
  }

  void take(GroupId group, std::int64_t sum, int /*exponent*/) override {
    add_short(short_.data(), group, sum);
  }

  void finish(const Request& request) const override {
    const Instruction& instruction = request.instruction;
    const bool all_short = std::ranges::all_of(request.parts, [](const Accumulator* part) {
      const auto& own = static_cast<const IntegerSums&>(*part);
      return own.long_.empty() && own.wide_.empty();
    });
    for (const Member& member : request.members) {
      __builtin_prefetch(
          &static_cast<const IntegerSums*>(request.parts[member.part])->short_[member.group]);
    }
    // A sum of one 64-bit part from each thread cannot reach 38 digits, so it needs no check.
    if (all_short && instruction.op == Op::sum &&
        (instruction.digits == none || instruction.digits == most_digits)) {
      return finish_groups<IntegerSums, raw::i128>(
          request,
          [](raw::i128& total, const IntegerSums& part, GroupId group) {
            total = total + part.short_[group];
          },
          [](raw::i128 total, std::uint64_t count, std::byte* out) {
            std::memcpy(out, &total, sizeof total);
            return count != 0 ? TotalState::present : TotalState::null;
          });
    }
    finish_groups<IntegerSums, IntegerSum>(
        request,
        [](IntegerSum& total, const IntegerSums& part, GroupId group) {
          total.add(part.short_[group]);
          if (group < part.long_.size()) total.add(widened(part.long_[group]));
          if (group < part.wide_.size()) total.merge(part.wide_[group]);
        },
        [&](const IntegerSum& total, std::uint64_t count, std::byte* out) {
          return finish_total(total, instruction, count, out);
        });
  }

 private:
  static i256 widened(__int128_t x) {
    return i256{raw::i128{static_cast<std::uint64_t>(x >> 64), static_cast<std::uint64_t>(x)}};
  }

  [[gnu::noinline]] void add_wide(GroupId group, const i256& term) {
    if (group >= wide_.size()) wide_.resize(short_.size());
    wide_[group].add(term);
  }

  SAFE_NUMBERS_INLINE void add_short(std::int64_t* totals, GroupId group, std::int64_t term) {
    std::int64_t total = 0;
    if (__builtin_add_overflow(totals[group], term, &total)) [[unlikely]] {
      add_wide(group, i256{totals[group]} + term);
      total = 0;
    }
    totals[group] = total;
  }

  void add_ungrouped(Node& value, const Tile& tile, const std::uint8_t* counted) {
    const std::int64_t* const small = value.value.small;
    if (small != nullptr && counted != nullptr && is_short(value, tile)) {
      return add_short(short_.data(), only_group,
                       vectorised<add_counted>(small, counted, tile.rows));
    }
    const auto add_all = [&]<class T>(const T* values) {
      add_wide(only_group,
               vectorised<sum_of<T>>(or_neutral(values, counted, T{0}, tile), tile.rows));
    };
    if (value.value.data == nullptr) return add_all(small);
    with_type(value.type(), [&]<class T>(T /*type*/) {
      if constexpr (raw_integer<T>) add_all(tile.values<T>(value));
    });
  }

  void add_grouped(Node& value, const Tile& tile, const Status* status, Groups groups) {
    const std::int64_t* terms = tile.small(value);
    if (terms == nullptr) return add_grouped_wide(value, tile, status, groups.ids);
    Ledger* const ledger = suits_ledger_ ? groups.ledger : nullptr;
    if (status != nullptr) {
      auto* const room = ledger != nullptr ? ledger->room(tile.rows) : tile.spare<std::int64_t>(0);
      vectorised<zero_absent>(terms, status, tile.rows, room);
      terms = room;
    }
    if (ledger != nullptr) {
      suits_ledger_ =
          tile.bits(value) <= Ledger::most_bits || tile.measure(value) <= Ledger::most_bits;
      if (suits_ledger_) return ledger->enter(*this, terms, tile.bits(value));
    }
    std::int64_t* const totals = short_.data();
    for_each_row(totals, groups, tile.rows,
                 [&](std::size_t i) { add_short(totals, groups.ids[i], terms[i]); });
  }

  void add_grouped_wide(Node& value, const Tile& tile, const Status* status, const GroupId* ids) {
    suits_ledger_ = false;
    long_.resize(short_.size());
    __int128_t* const totals = long_.data();
    const std::uint8_t* const counted = status != nullptr ? tile.counted(status) : nullptr;
    with_type(value.type(), [&]<class T>(T /*type*/) {
      if constexpr (raw_integer<T> && sizeof(T) >= 8) {
        const T* const values = or_neutral(tile.values<T>(value), counted, T{0}, tile);
#pragma GCC unroll 4
        for (std::size_t i = 0, rows = tile.rows; i < rows; ++i) {
          const raw::u128 bits{values[i]};
          const __uint128_t term = __uint128_t{bits.upper()} << 64 | bits.low;
          const GroupId group = ids[i];
          __int128_t total = 0;
          using Term = std::conditional_t<is_signed<T>, __int128_t, __uint128_t>;
          if (__builtin_add_overflow(totals[group], static_cast<Term>(term), &total)) [[unlikely]] {
            add_wide(group, widened(totals[group]) + i256{values[i]});
            total = 0;
          }
          totals[group] = total;
        }
      }
    });
  }

  List<std::int64_t> short_;
  List<__int128_t> long_;
  List<IntegerSum> wide_;
  // Cleared for good by values too large for the ledger, for which changing its accounts is slow.
  bool suits_ledger_ = true;
};

class IntegerDots final : public StateList<IntegerDot> {
 public:
  bool add(Node& sink, Tile& tile, Groups /*groups*/) override {
    with_type(sink.a->type(), [&]<class T>(T /*type*/) {
      if constexpr (raw_integer<T>) {
        const T* const a =
            or_neutral(tile.values<T>(*sink.a), tile.counted(sink.value.status), T{0}, tile);
        states_[only_group].add(vectorised<dot_of<T>>(a, tile.values<T>(*sink.b), tile.rows));
      }
    });
    return true;
  }
};

}  // namespace

std::unique_ptr<Accumulator> make_integer_sum() { return std::make_unique<IntegerSums>(); }
std::unique_ptr<Accumulator> make_integer_dot() { return std::make_unique<IntegerDots>(); }

}  // namespace safe_sycl::host
