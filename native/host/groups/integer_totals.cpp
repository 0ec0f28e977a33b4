// Counts, and exact sums of integers.
#include <array>
#include <cstring>

#include "accumulator.hpp"
#include "exact_sums.hpp"

namespace safe_sycl::host {
namespace {

using raw::i256;
using raw::i512;

using FewSums = std::array<std::int64_t, few_groups>;

// A whole tile of such values adds up within 64 bits.
bool is_short(Node& value, const Tile& tile) {
  constexpr int most = small_bits - static_cast<int>(std::bit_width(most_tile_rows));
  return tile.bits(value) <= most || tile.measure(value) <= most;
}

FewSums add_by_few(const std::int64_t* values, const GroupId* ids, std::size_t rows) {
  std::array<std::uint64_t, few_groups> sums{};
  for (std::size_t i = 0; i < rows; ++i) {
    const auto x = static_cast<std::uint64_t>(values[i]);
    const std::uint64_t id = ids[i];
#pragma GCC unroll 4
    for (std::size_t group = 0; group < few_groups; ++group) sums[group] += id == group + 1 ? x : 0;
  }
  return std::bit_cast<FewSums>(sums);
}

FewSums count_by_few(const GroupId* ids, std::size_t rows) {
  std::array<GroupId, few_groups> counts{};
  for (std::size_t i = 0; i < rows; ++i) {
#pragma GCC unroll 4
    for (GroupId group = 0; group < few_groups; ++group)
      counts[group] += ids[i] == group + 1 ? 1 : 0;
  }
  return {counts[0], counts[1], counts[2], counts[3]};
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

class Count final : public Accumulator {
 public:
  explicit Count(bool all_rows) : all_rows_(all_rows) {}

  void expect(std::size_t groups) override {
    if (groups > counts_.size()) counts_.resize(groups);
  }

  bool add(Node& sink, Tile& tile, Groups groups) override {
    const Status* const status = all_rows_ ? nullptr : sink.value.status;
    std::int64_t* const counts = counts_.data();
    if (groups.ids == nullptr) {
      counts[only_group] += static_cast<std::int64_t>(
          status == nullptr ? tile.kept_rows : count_flags(tile.counted(status), tile.rows));
    } else if (status == nullptr && groups.size <= few_groups + 1) {
      const FewSums found = vectorised<count_by_few>(groups.ids, tile.rows);
      for (std::size_t group = 0; group < few_groups; ++group) counts[group + 1] += found[group];
    } else {
      for (std::size_t i = 0, rows = tile.rows; i < rows; ++i) {
        counts[groups.ids[i]] += status == nullptr || status[i] == present ? 1 : 0;
      }
    }
    return true;
  }

  void absorb(GroupId group, const PartialTotals& partials, std::size_t entry) override {
    counts_[group] += partials.digit(entry, 0);
  }

  void finish(const Request& request) const override {
    finish_groups<Count>(
        request, std::int64_t{0},
        [](std::int64_t& total, const Count& part, GroupId group) { total += part.counts_[group]; },
        [](std::int64_t total, std::uint64_t /*count*/, std::byte* out) {
          std::memcpy(out, &total, sizeof total);
          return TotalState::present;
        });
  }

 private:
  bool all_rows_;
  List<std::int64_t> counts_ = List<std::int64_t>(few_groups + 1);
};

// A group's total is its 64-bit part plus its wide part, which exists only once it is needed.
class IntegerSum final : public Accumulator {
 public:
  void expect(std::size_t groups) override {
    if (groups > short_.size()) short_.resize(groups);
  }

  bool add(Node& sink, Tile& tile, Groups groups) override {
    if (groups.ids == nullptr) {
      add_whole(*sink.a, tile, tile.counted(sink.value.status));
    } else {
      const Status* const status = sink.value.status;
      add_grouped(*sink.a, tile, status != nullptr ? tile.counted(status) : nullptr, groups);
    }
    return true;
  }

  void absorb(GroupId group, const PartialTotals& partials, std::size_t entry) override {
    if (partials.words > 3) return add_wide(group, partials.number<i256>(entry));
    const auto term = partials.number<raw::i128>(entry);
    const auto small = static_cast<std::int64_t>(term);
    if (term != small) return add_wide(group, i256{term});
    add_short(short_.data(), group, small);
  }

  void finish(const Request& request) const override {
    const Instruction& instruction = request.instruction;
    const bool all_short = std::ranges::all_of(request.parts, [](const Accumulator* part) {
      return static_cast<const IntegerSum*>(part)->wide_.empty();
    });
    for (const Member& member : request.members) {
      __builtin_prefetch(
          &static_cast<const IntegerSum*>(request.parts[member.part])->short_[member.group]);
    }
    // The threads' short parts cannot add up to 38 digits.
    if (all_short && instruction.op == Op::sum &&
        (instruction.digits == none || instruction.digits == most_digits)) {
      return finish_groups<IntegerSum>(
          request, raw::i128{0},
          [](raw::i128& total, const IntegerSum& part, GroupId group) {
            total = total + part.short_[group];
          },
          [](raw::i128 total, std::uint64_t count, std::byte* out) {
            std::memcpy(out, &total, sizeof total);
            return count != 0 ? TotalState::present : TotalState::null;
          });
    }
    finish_groups<IntegerSum>(
        request, i256{0},
        [](i256& total, const IntegerSum& part, GroupId group) {
          total = total + part.short_[group] + (group < part.wide_.size() ? part.wide_[group] : 0);
        },
        [&](const i256& total, std::uint64_t count, std::byte* out) {
          return finish_total(instruction, i512{total}, count, out);
        });
  }

 private:
  [[gnu::noinline]] void add_wide(GroupId group, const i256& term) {
    if (group >= wide_.size()) wide_.resize(short_.size());
    wide_[group] = wide_[group] + term;
  }

  SAFE_NUMBERS_INLINE void add_short(std::int64_t* totals, GroupId group, std::int64_t term) {
    std::int64_t total = 0;
    if (__builtin_add_overflow(totals[group], term, &total)) [[unlikely]] {
      add_wide(group, i256{totals[group]} + term);
      total = 0;
    }
    totals[group] = total;
  }

  void add_whole(Node& value, const Tile& tile, const std::uint8_t* counted) {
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

  void add_grouped(Node& value, const Tile& tile, const std::uint8_t* counted, Groups groups) {
    if (tile.small(value) == nullptr) return add_grouped_wide(value, tile, counted, groups.ids);
    const std::int64_t* const values =
        or_neutral(value.value.small, counted, std::int64_t{0}, tile);
    std::int64_t* const totals = short_.data();
    if (groups.size <= few_groups + 1 && is_short(value, tile)) {
      const FewSums sums = vectorised<add_by_few>(values, groups.ids, tile.rows);
      for (GroupId group = 0; group < few_groups; ++group)
        add_short(totals, group + 1, sums[group]);
      return;
    }
#pragma GCC unroll 4
    for (std::size_t i = 0, rows = tile.rows; i < rows; ++i)
      add_short(totals, groups.ids[i], values[i]);
  }

  void add_grouped_wide(Node& value, const Tile& tile, const std::uint8_t* counted,
                        const GroupId* ids) {
    with_type(value.type(), [&]<class T>(T /*type*/) {
      if constexpr (raw_integer<T> && sizeof(T) >= 8) {
        const T* const values = or_neutral(tile.values<T>(value), counted, T{0}, tile);
        for (std::size_t i = 0; i < tile.rows; ++i) add_wide(ids[i], i256{values[i]});
      }
    });
  }

  List<std::int64_t> short_ = List<std::int64_t>(few_groups + 1);
  List<i256> wide_;
};

class IntegerDot final : public Accumulator {
 public:
  bool add(Node& sink, Tile& tile, Groups /*groups*/) override {
    with_type(sink.a->type(), [&]<class T>(T /*type*/) {
      if constexpr (raw_integer<T>) {
        const T* const a =
            or_neutral(tile.values<T>(*sink.a), tile.counted(sink.value.status), T{0}, tile);
        total_ = total_ + vectorised<dot_of<T>>(a, tile.values<T>(*sink.b), tile.rows);
      }
    });
    return true;
  }

  void absorb(GroupId /*group*/, const PartialTotals& partials, std::size_t entry) override {
    total_ = total_ + partials.number<i512>(entry);
  }

  void finish(const Request& request) const override {
    finish_groups<IntegerDot>(
        request, i512{0},
        [](i512& total, const IntegerDot& part, GroupId /*group*/) { total = total + part.total_; },
        [&](const i512& total, std::uint64_t count, std::byte* out) {
          return finish_total(request.instruction, total, count, out);
        });
  }

 private:
  i512 total_{0};
};

}  // namespace

std::unique_ptr<Accumulator> make_count(bool all_rows) { return std::make_unique<Count>(all_rows); }
std::unique_ptr<Accumulator> make_integer_sum() { return std::make_unique<IntegerSum>(); }
std::unique_ptr<Accumulator> make_integer_dot() { return std::make_unique<IntegerDot>(); }

}  // namespace safe_sycl::host
